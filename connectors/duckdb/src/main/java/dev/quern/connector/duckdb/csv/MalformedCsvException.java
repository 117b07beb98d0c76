package dev.quern.connector.duckdb.csv;

/**
 * Thrown for a CSV file that is invalid or ambiguous. The message gives the cause, and the caller
 * names the file.
 */
public final class MalformedCsvException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Ends a message that names a read option. */
  public static final String WHERE = " for the table in the 'tables' block of quern.yaml";

  static MalformedCsvException settledBy(String cause, String option) {
    return new MalformedCsvException(cause + "; you can set " + option + WHERE);
  }

  MalformedCsvException(String cause) {
    super(cause);
  }
}
