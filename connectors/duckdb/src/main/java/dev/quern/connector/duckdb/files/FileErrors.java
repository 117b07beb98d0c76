package dev.quern.connector.duckdb.files;

import static java.util.Objects.requireNonNull;

import dev.quern.connector.duckdb.csv.MalformedFileException;
import dev.quern.connector.duckdb.folder.PathText;
import dev.quern.model.error.QuernException;
import dev.quern.model.text.MalformedTextException;
import dev.quern.warehouse.format.DataFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** Words the failures to read a data file, so that each names the file. */
final class FileErrors {
  private static final Pattern CSV_ERROR = Pattern.compile("CSV Error on Line: (\\d+)");

  private FileErrors() {}

  interface Step<T> {
    T run() throws IOException;
  }

  /** Runs a step that reads a file, and blames the file if it fails. */
  static <T> T reading(DataFile file, Step<T> step) {
    try {
      return step.run();
    } catch (MalformedFileException e) {
      throw file.unreadable(String.valueOf(e.getMessage()));
    } catch (UncheckedIOException e) {
      throw unreadable(file, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** Returns a message of the engine's with the file's full path shortened to its name. */
  static String shorten(DataFile file, String message) {
    // The CSV reader's own message would name the columns that Quern made up for it.
    Matcher line = CSV_ERROR.matcher(message);
    return line.find()
        ? "line " + line.group(1) + " is longer than 2 MB, or its quotes or line ends are unclear"
        : message.replace(PathText.of(file.path()), file.name());
  }

  /** Returns the message for a column of the file that cannot be read. */
  static String columnFault(DataFile file, String cause) {
    return DataFile.UNREADABLE + file.name() + ": " + cause;
  }

  private static QuernException unreadable(DataFile file, IOException cause) {
    if (cause instanceof MalformedTextException) {
      return file.unreadable(
          cause.getMessage() + "; you can set 'encoding'" + MalformedFileException.WHERE);
    }
    return cause instanceof EOFException || cause instanceof ZipException
        ? file.unreadable("it is not a complete gzip file; it may still be being written")
        : DataFile.unreadable(file.name(), cause);
  }
}
