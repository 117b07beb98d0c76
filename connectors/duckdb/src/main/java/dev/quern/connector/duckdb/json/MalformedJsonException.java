package dev.quern.connector.duckdb.json;

/** A file that is not JSON Lines. The message gives the cause, and the caller names the file. */
public final class MalformedJsonException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MalformedJsonException(String cause) {
    super(cause);
  }
}
