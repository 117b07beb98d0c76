package dev.quern.server.http.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import org.jspecify.annotations.Nullable;

/** The body of every failed request. */
public record ErrorBody(Detail error) {
  /** {@code position} counts characters of the SQL text from 1. */
  public record Detail(
      String code,
      String message,
      @Nullable Integer position,
      @JsonInclude(Include.NON_NULL) @Nullable Integer line,
      @JsonInclude(Include.NON_NULL) @Nullable Integer column,
      @JsonInclude(Include.NON_NULL) @Nullable String queryId) {}

  public static ErrorBody of(String code, String message) {
    return new ErrorBody(new Detail(code, message, null, null, null, null));
  }

  static ErrorBody of(QuernException failure) {
    return of(failure, null, null, null);
  }

  static ErrorBody of(QuernException failure, Position place, String sql) {
    return of(failure, place.offsetIn(sql), place.line(), place.column());
  }

  private static ErrorBody of(
      QuernException failure,
      @Nullable Integer at,
      @Nullable Integer line,
      @Nullable Integer column) {
    String id = failure.queryId().orElse(null);
    return new ErrorBody(
        new Detail(failure.code().name(), failure.getMessage(), at, line, column, id));
  }
}
