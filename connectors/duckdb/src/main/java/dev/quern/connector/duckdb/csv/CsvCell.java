package dev.quern.connector.duckdb.csv;

/** A value and its line, kept for an error message. */
record CsvCell(long line, String value) {
  private static final int SHOWN = 40;

  String describe(String column) {
    String shown = value.length() > SHOWN ? value.substring(0, SHOWN) + "..." : value;
    return "line %s has '%s' in column '%s'"
        .formatted(line, shown.replaceAll("\\p{Cntrl}", " "), column);
  }
}
