package dev.quern.connector.duckdb.csv;

/** Thrown for a CSV or JSON file that is invalid or ambiguous. The caller names the file. */
public final class MalformedFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Ends a message that names a read option. */
  public static final String WHERE = " for the table in the 'tables' block of quern.yaml";

  static MalformedFileException settledBy(String cause, String option) {
    return new MalformedFileException(cause + "; you can set " + option + WHERE);
  }

  public MalformedFileException(String cause) {
    super(cause);
  }
}
