package dev.quern.server.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.time.Duration;

/** One answer to a query, and how long the client waited for it. */
record TimedAnswer(String sql, JsonNode answer, Duration time) {
  /** Doubles may differ by this share, since sums are added up in another order. */
  private static final double TOLERANCE = 1e-9;

  /** Returns the kind of route that the answer took. */
  String route() {
    return answer.at("/routes/0/kind").asText();
  }

  /**
   * Checks this answer against one that the base tables gave.
   *
   * @return the number of rows compared
   */
  int requireSameRowsAs(TimedAnswer base) {
    JsonNode columns = base.answer.path("columns");
    JsonNode expected = base.answer.path("rows");
    JsonNode actual = answer.path("rows");
    if (!columns.equals(answer.path("columns"))) {
      throw difference("columns", columns, answer.path("columns"));
    }
    if (expected.size() != actual.size()) {
      throw difference("row count", expected.size(), actual.size());
    }
    for (int row = 0; row < expected.size(); row++) {
      for (int column = 0; column < columns.size(); column++) {
        String type = columns.path(column).path("type").asText();
        if (!same(type, expected.path(row).path(column), actual.path(row).path(column))) {
          throw difference("row " + (row + 1), expected.path(row), actual.path(row));
        }
      }
    }
    return expected.size();
  }

  private static boolean same(String type, JsonNode expected, JsonNode actual) {
    if (!expected.isNumber() || !actual.isNumber()) {
      return expected.equals(actual);
    }
    if (type.equalsIgnoreCase("double")) {
      return Math.abs(expected.asDouble() - actual.asDouble())
          <= TOLERANCE * Math.abs(expected.asDouble());
    }
    return expected.decimalValue().compareTo(actual.decimalValue()) == 0;
  }

  private QuernException difference(String what, Object expected, Object actual) {
    return new QuernException(
        ErrorCode.INTERNAL,
        """
        WRONG ANSWER, which is a bug in Quern: two routes disagree on the %s of
        %s
          base tables: %s
          %s: %s"""
            .formatted(what, sql, expected, route(), actual));
  }
}
