package dev.quern.connector.duckdb.database;

import com.google.common.base.Verify;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns DuckDB's errors, which are plain text, into coded ones that quote no SQL. */
public final class DuckDbErrors {
  /** Finds an error's kind and first line, past a vague line that the driver may put first. */
  private static final Pattern HEADLINE =
      Pattern.compile("\\A(?:.*pending query result\\s+Error: )?(?:([A-Za-z ]+) Error: )?(.*)");

  private static final Pattern MISSING_TABLE =
      Pattern.compile("Table with name (.*) does not exist");

  /** Matches where a message names a column or an expression of the generated statement. */
  private static final Pattern SOURCE_COLUMN =
      Pattern.compile(" when casting from source column .*| in expression .*");

  private static final Pattern INVALIDATED =
      Pattern.compile("^(?:Checkpoint failed|Failed: ).*invalidated");

  private static final Pattern NO_ROOM =
      Pattern.compile("No space left|Disk quota exceeded|File too large");

  /** Matches an overflow in a wide decimal, whose raw digits would mean nothing to the user. */
  private static final Pattern WIDE_OVERFLOW =
      Pattern.compile("Overflow in \\w+ of INT128 .*|Could not convert string '\\d+' to INT128");

  /** Generated SQL starts an error with this when it stops at one of Quern's own limits. */
  private static final String OWN_LIMIT = ErrorCode.LIMIT_EXCEEDED + ": ";

  private static final int MAX_LENGTH = 800;

  private DuckDbErrors() {}

  static QuernException translate(SQLException cause) {
    Matcher headline = headline(cause);
    String kind = Objects.requireNonNullElse(headline.group(1), "");
    String summary = summary(cause);
    Matcher missing = MISSING_TABLE.matcher(summary);
    if (kind.equals("Catalog") && missing.find()) {
      return new QuernException(
          ErrorCode.UNKNOWN_TABLE, "stored table " + missing.group(1) + " does not exist", cause);
    }
    // A damaged table is reported as missing, so that the caller builds it again.
    if (summary.startsWith("Corrupt database file")) {
      return new QuernException(ErrorCode.UNKNOWN_TABLE, "a stored table is damaged", cause);
    }
    if (summary.startsWith(OWN_LIMIT)) {
      return new QuernException(
          ErrorCode.LIMIT_EXCEEDED, summary.substring(OWN_LIMIT.length()), cause);
    }
    if (summary.startsWith("Max expression depth") || summary.startsWith("memory exhausted")) {
      return new QuernException(
          ErrorCode.LIMIT_EXCEEDED, "the query nests too deeply for the engine", cause);
    }
    if (WIDE_OVERFLOW.matcher(summary).matches()) {
      return new QuernException(
          ErrorCode.INVALID_DATA,
          "a decimal is out of range: it has 38 digits, of which a quotient has 18 before the point; cast a side to a double",
          cause);
    }
    return switch (kind) {
      case "Out of Memory" -> outOfMemory(cause);
      case "INTERRUPT" -> cancelled();
      case "Conversion", "Out of Range", "Invalid Input", "Decimal", "Divide by Zero" ->
          new QuernException(ErrorCode.INVALID_DATA, summary, cause);
      default -> otherFailure(summary, cause);
    };
  }

  /** Whether the engine refuses every statement after this failure. */
  static boolean isFatal(SQLException cause) {
    Matcher headline = headline(cause);
    return "FATAL".equals(headline.group(1)) || INVALIDATED.matcher(headline.group(2)).find();
  }

  static boolean lacksRoomToSpill(SQLException cause) {
    return String.valueOf(cause.getMessage()).contains("max_temp_directory_size");
  }

  private static QuernException outOfMemory(SQLException cause) {
    return lacksRoomToSpill(cause)
        ? new QuernException(
            ErrorCode.STORAGE_FAILURE,
            "the work needs more than the engine's memory (warehouse.memory), and the disk has too little space left for the rest",
            cause)
        : new QuernException(
            ErrorCode.OUT_OF_MEMORY,
            "the work needs more than the engine's memory limit (warehouse.memory): "
                + summary(cause),
            cause);
  }

  private static QuernException otherFailure(String summary, SQLException cause) {
    if (NO_ROOM.matcher(summary).find()) {
      return new QuernException(ErrorCode.STORAGE_FAILURE, "the disk is full: " + summary, cause);
    }
    if (isFatal(cause) ? !summary.contains("INTERNAL") : summary.contains(".quern")) {
      return new QuernException(
          ErrorCode.STORAGE_FAILURE,
          "the engine cannot use its files in .quern: " + summary,
          cause);
    }
    return new QuernException(ErrorCode.INTERNAL, "the engine failed: " + summary, cause);
  }

  /** Returns the first line of the message. Later lines hold the statement and hints about it. */
  static String summary(SQLException cause) {
    String line = SOURCE_COLUMN.matcher(headline(cause).group(2).strip()).replaceAll("");
    return line.length() <= MAX_LENGTH ? line : line.substring(0, MAX_LENGTH) + "...";
  }

  public static QuernException cancelled() {
    return new QuernException(ErrorCode.CANCELLED, "the statement was cancelled");
  }

  private static Matcher headline(SQLException cause) {
    Matcher headline = HEADLINE.matcher(String.valueOf(cause.getMessage()));
    Verify.verify(headline.lookingAt(), "the pattern matches any text");
    return headline;
  }
}
