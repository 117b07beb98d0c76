package dev.quern.connector.duckdb.json;

/** Thrown for a file that is not JSON Lines. The caller adds the file's name to the message. */
public final class MalformedJsonException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MalformedJsonException(String cause) {
    super(cause);
  }
}
