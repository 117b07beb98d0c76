package dev.quern.connector.pgcatalog.sandbox;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives DuckDB's errors SQLSTATEs, and drops the translated SQL that they quote. */
final class SandboxErrors {
  private static final Pattern ERROR =
      Pattern.compile("([A-Z][A-Za-z ]+) Error: (?!Attempting to execute)(.*)");
  private static final Pattern COLUMN =
      Pattern.compile("(?:^Column|Referenced column|does not have a column named) (\"[^\"]*\")");

  private SandboxErrors() {}

  static PgException of(SQLException failure) {
    Matcher error = ERROR.matcher(String.valueOf(failure.getMessage()));
    if (!error.find()) {
      throw new IllegalStateException(failure);
    }
    String message = error.group(2);
    Matcher column = COLUMN.matcher(message);
    if (column.find()) {
      return new PgException(
          SqlState.UNDEFINED_COLUMN, "column " + column.group(1) + " does not exist");
    }
    SqlState state =
        switch (error.group(1)) {
          case "Parser" -> SqlState.SYNTAX_ERROR;
          case "Catalog" -> SqlState.UNDEFINED_OBJECT;
          case "Binder" ->
              message.contains("GROUP BY")
                  ? SqlState.GROUPING_ERROR
                  : SqlState.ACCESS_RULE_VIOLATION;
          case "Conversion" -> SqlState.INVALID_TEXT_REPRESENTATION;
          case "Out of Memory" -> SqlState.INSUFFICIENT_RESOURCES;
          case "Not implemented" -> SqlState.FEATURE_NOT_SUPPORTED;
          default -> SqlState.DATA_EXCEPTION;
        };
    return new PgException(state, message);
  }
}
