package dev.quern.rewriter.algebra;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;

/** Creates the errors that every step of the rewriter may raise. */
public final class QueryErrors {
  private QueryErrors() {}

  public static QuernException unsupported(String message) {
    return new QuernException(ErrorCode.UNSUPPORTED, message);
  }

  public static QuernException limitExceeded(String message) {
    return new QuernException(ErrorCode.LIMIT_EXCEEDED, message);
  }

  public static QuernException invalidQuery(String message) {
    return new QuernException(ErrorCode.INVALID_QUERY, message);
  }

  public static QuernException invalidDefinition(String message) {
    return new QuernException(ErrorCode.INVALID_DEFINITION, message);
  }

  public static QuernException invalidValue(String message) {
    return new QuernException(ErrorCode.INVALID_VALUE, message);
  }

  public static QuernException typeMismatch(String message) {
    return new QuernException(ErrorCode.TYPE_MISMATCH, message);
  }

  public static QuernException unknownFunction(String message) {
    return new QuernException(ErrorCode.UNKNOWN_FUNCTION, message);
  }
}
