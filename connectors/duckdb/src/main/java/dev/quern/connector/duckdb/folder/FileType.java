package dev.quern.connector.duckdb.folder;

import dev.quern.warehouse.format.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The types of data file that can be read, which are told by a file's name. */
public enum FileType {
  PARQUET(".parquet"),
  CSV(".csv", ".tsv", ".csv.gz", ".tsv.gz"),
  JSON(".json", ".jsonl", ".ndjson", ".json.gz", ".jsonl.gz", ".ndjson.gz");

  /** Matches notes, code and checksums, and what editors and downloads leave beside a file. */
  private static final Pattern NOT_DATA =
      Pattern.compile(
          "(?is)(?:readme|license|notice|notes|changelog)(?:\\.txt)?|thumbs\\.db|desktop\\.ini|~\\$.*"
              + "|.*zone\\.identifier"
              + "|.*\\.(?:md|rst|pdf|png|jpe?g|svg|ya?ml|toml|sql|py|r|sh|ipynb|crc|md5|sha1|sha256|lock)");

  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  private static final Pattern BACKUP = Pattern.compile("(?is).*(?:\\.(?:bak|old|orig)|~)");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FileType(String... endings) {
    this.endings = List.of(endings);
  }

  /** Returns the type that a name ends in. */
  public static Optional<FileType> of(String name) {
    return Stream.of(values())
        .filter(format -> format.endings.stream().anyMatch(ending -> endsIn(name, ending)))
        .findFirst();
  }

  /** Returns the type of a listed file. One whose name has no known ending can only be Parquet. */
  public static FileType of(DataFile file) {
    return of(file.name()).orElse(PARQUET);
  }

  public static Stream<String> endings() {
    return Stream.of(values()).flatMap(format -> format.endings.stream());
  }

  /** Returns the name without its type's ending, or empty if it has none. */
  static Optional<String> stem(String name) {
    return endings()
        .filter(ending -> endsIn(name, ending))
        .findFirst()
        .map(ending -> name.substring(0, name.length() - ending.length()));
  }

  public static boolean isNotData(Path file) {
    return NOT_DATA.matcher(PathText.fileName(file)).matches() && !isWholeParquet(file);
  }

  public static boolean startsAsParquet(Path file) throws IOException {
    return hasMagicAt(file, 0);
  }

  /** Returns false too for a file that cannot be opened, such as another user's lock. */
  public static boolean isWholeParquet(Path file) {
    try {
      long footer = Files.isRegularFile(file) ? Files.size(file) - MAGIC.length : 0;
      return footer > 0 && startsAsParquet(file) && hasMagicAt(file, footer);
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean hasMagicAt(Path file, long offset) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      bytes.skipNBytes(offset);
      return Arrays.equals(bytes.readNBytes(MAGIC.length), MAGIC);
    }
  }

  /** Manifests and schemas end in {@code .json}, just as files of rows do. */
  public static boolean mayDescribeData(String name) {
    return endsIn(name, ".json");
  }

  public static boolean isBackup(String fileName) {
    return BACKUP.matcher(fileName).matches();
  }

  private static boolean endsIn(String name, String ending) {
    return name.regionMatches(true, name.length() - ending.length(), ending, 0, ending.length());
  }
}
