package dev.quern.connector.duckdb.files;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.csv.MalformedCsvException;
import dev.quern.connector.duckdb.json.MalformedJsonException;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.text.MalformedTextException;
import dev.quern.warehouse.jdbc.Sql;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/**
 * A file as it was when listed.
 *
 * @param name the path from the project folder, as messages show it
 * @param stamp a text that any write to the file, or replacement of it, changes
 */
record DataFile(Path path, String name, long bytes, String stamp) {
  static final String UNREADABLE = "cannot read ";

  // The change time gives away a rewrite in place that restores the modification time.
  private static final String ATTRIBUTES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
          ? "unix:size,lastModifiedTime,ctime,ino"
          : "size,lastModifiedTime,creationTime";

  private static final Pattern CSV_ERROR = Pattern.compile("CSV Error on Line: (\\d+)");

  static DataFile stat(Path path, String name) throws IOException {
    Map<String, Object> attributes = new TreeMap<>(Files.readAttributes(path, ATTRIBUTES));
    StringBuilder stamp = new StringBuilder();
    for (Object value : attributes.values()) {
      stamp
          .append(value instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : value)
          .append(':');
    }
    return new DataFile(
        path, name, (Long) requireNonNull(attributes.get("size")), stamp.toString());
  }

  /** Throws {@code SOURCE_CHANGED} unless the file is still as it was listed. */
  void confirm() {
    try {
      if (!stat(path, name).equals(this)) {
        throw new QuernException(
            ErrorCode.SOURCE_CHANGED, name + " changed while it was being read");
      }
    } catch (IOException e) {
      throw new QuernException(
          ErrorCode.SOURCE_CHANGED, name + " was removed while it was being read", e);
    }
  }

  FileType format() {
    return FileType.of(name).orElse(FileType.PARQUET);
  }

  /** The path as SQL. DuckDB takes every path for a pattern, so wildcards go in brackets. */
  String literal() {
    return literal(path);
  }

  static String literal(Path path) {
    return Sql.text(PathText.of(path).replaceAll("[\\[*?]", "[$0]"));
  }

  /** A message of the engine's with this file's full path shortened to its name. */
  String shorten(String message) {
    // The CSV reader's own words name the columns that Quern made up for it.
    Matcher line = CSV_ERROR.matcher(message);
    return line.find()
        ? "line " + line.group(1) + " is longer than 2 MB, or its quotes or line ends are unclear"
        : message.replace(PathText.of(path), name);
  }

  /** The message for a column of this file that cannot be read. */
  String fault(String cause) {
    return UNREADABLE + name + ": " + cause;
  }

  /** Something that reads the file. */
  interface Step<T> {
    T run() throws IOException;
  }

  /** Runs a step, and blames this file if it fails. */
  <T> T reading(Step<T> step) {
    try {
      return step.run();
    } catch (MalformedCsvException | MalformedJsonException e) {
      throw unreadable(String.valueOf(e.getMessage()));
    } catch (UncheckedIOException e) {
      throw unreadable(name, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  QuernException unreadable(String cause) {
    return unreadable(name, cause);
  }

  static QuernException unreadable(String name, String cause) {
    return new QuernException(ErrorCode.UNREADABLE_SOURCE, UNREADABLE + name + ": " + cause);
  }

  static QuernException unreadable(String name, IOException cause) {
    if (cause instanceof MalformedTextException) {
      return unreadable(
          name, cause.getMessage() + "; you can set 'encoding'" + MalformedCsvException.WHERE);
    }
    if (cause instanceof EOFException || cause instanceof ZipException) {
      return unreadable(name, "it is not a complete gzip file; it may still be being written");
    }
    String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.toString();
    return new QuernException(
        ErrorCode.UNREADABLE_SOURCE, UNREADABLE + name + ": " + reason, cause);
  }
}
