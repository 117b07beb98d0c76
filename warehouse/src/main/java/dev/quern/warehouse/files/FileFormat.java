package dev.quern.warehouse.files;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that are read, and what a file's name says of it. */
enum FileFormat {
  PARQUET(".parquet"),
  CSV(".csv", ".tsv", ".csv.gz", ".tsv.gz"),
  JSON(".json", ".jsonl", ".ndjson", ".json.gz", ".jsonl.gz", ".ndjson.gz");

  /** Notes, code and checksums, and what editors and downloads leave beside a file. */
  private static final Pattern NOT_DATA =
      Pattern.compile(
          "(?is)(?:readme|license|notice|notes|changelog)(?:\\.txt)?|thumbs\\.db|desktop\\.ini|~\\$.*"
              + "|.*zone\\.identifier"
              + "|.*\\.(?:md|rst|pdf|png|jpe?g|svg|ya?ml|toml|sql|py|r|sh|ipynb|crc|md5|sha1|sha256|lock"
              + "|tmp|temp|part|partial|filepart|crdownload|inprogress|_copying_)");

  private static final Pattern BACKUP = Pattern.compile("(?is).*(?:\\.(?:bak|old|orig)|~)");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FileFormat(String... endings) {
    this.endings = List.of(endings);
  }

  /** The format that a name ends in. A file without one can only be Parquet. */
  static Optional<FileFormat> of(String name) {
    return Stream.of(values())
        .filter(format -> format.endings.stream().anyMatch(ending -> endsIn(name, ending)))
        .findFirst();
  }

  static Stream<String> endings() {
    return Stream.of(values()).flatMap(format -> format.endings.stream());
  }

  /** The name without its format's ending, if it has one. */
  static Optional<String> stem(String name) {
    return endings()
        .filter(ending -> endsIn(name, ending))
        .findFirst()
        .map(ending -> name.substring(0, name.length() - ending.length()));
  }

  static boolean isNotData(String fileName) {
    return NOT_DATA.matcher(fileName).matches();
  }

  /** Manifests and schemas end in {@code .json} just as rows do. */
  static boolean mayDescribeData(String name) {
    return endsIn(name, ".json");
  }

  static boolean isBackup(String fileName) {
    return BACKUP.matcher(fileName).matches();
  }

  private static boolean endsIn(String name, String ending) {
    return name.regionMatches(true, name.length() - ending.length(), ending, 0, ending.length());
  }
}
