package dev.quern.connector.duckdb.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.quern.warehouse.format.FileInspector.InspectedFile;
import dev.quern.warehouse.format.FileInspector.Inspection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The columns and files of a table at one version. Its text has a line for the columns and one for
 * each file.
 *
 * @param columns a digest of the columns' names and types
 * @param options a digest of the read options
 * @param stamps each file's stamp by its name
 */
record FileCheckpoint(String columns, String options, Map<String, String> stamps) {
  /**
   * Change this whenever the same bytes come to be read differently, so that stored rollups are
   * rebuilt.
   */
  private static final String FORMAT = "files-3 ";

  private static final int DIGEST_DIGITS = 24;

  static FileCheckpoint of(Inspection table) {
    Map<String, String> stamps = new LinkedHashMap<>();
    table.files().forEach(file -> stamps.put(file.file().name(), stamp(file)));
    return new FileCheckpoint(
        digest(table.columnsSignature()), digest(table.optionsSignature()), stamps);
  }

  /** Returns a text that changes with the file's bytes, and with how they are interpreted. */
  static String stamp(InspectedFile file) {
    return file.file().stamp() + file.interpretation();
  }

  static Optional<FileCheckpoint> parse(String text) {
    List<String> lines = text.lines().toList();
    String[] head = text.startsWith(FORMAT) ? lines.get(0).split(" ", -1) : new String[0];
    if (head.length != 3) {
      return Optional.empty();
    }
    Map<String, String> stamps = new LinkedHashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      int space = line.indexOf(' ');
      if (space < 0) {
        return Optional.empty();
      }
      stamps.put(line.substring(space + 1).translateEscapes(), line.substring(0, space));
    }
    return Optional.of(new FileCheckpoint(head[1], head[2], stamps));
  }

  String text() {
    StringBuilder text = new StringBuilder(FORMAT).append(columns).append(' ').append(options);
    stamps.forEach(
        (name, stamp) -> text.append('\n').append(stamp).append(' ').append(escape(name)));
    return text.toString();
  }

  boolean lacks(InspectedFile file) {
    return !stamp(file).equals(stamps.get(file.file().name()));
  }

  /** Returns the part number of one version of a file. */
  static long part(String name, String stamp) {
    return HexFormat.fromHexDigitsToLong(digest(stamp + " " + name), 0, 16);
  }

  String version() {
    return digest(text());
  }

  private static String escape(String name) {
    return name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, DIGEST_DIGITS);
  }
}
