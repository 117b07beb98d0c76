package dev.quern.connector.duckdb.csv;

import java.util.List;

/**
 * The result of scanning a whole CSV file. Its types depend on the table's other files; see {@link
 * CsvSchemaInference}.
 */
public final class CsvProfile {
  final CsvDialect dialect;
  final List<ColumnProfile> columns;
  private final long rows;

  /**
   * Whether the file is plain UTF-8 with one row on each line, and nothing to trim or leave out.
   */
  final boolean tidy;

  CsvProfile(CsvDialect dialect, List<ColumnProfile> columns, long rows, boolean tidy) {
    this.dialect = dialect;
    this.columns = columns;
    this.rows = rows;
    this.tidy = tidy;
  }

  public long rows() {
    return rows;
  }

  /** Whether some field is a pair of quotes with nothing between them. */
  public boolean hasQuotedEmpty() {
    return columns.stream().anyMatch(column -> column.hasQuotedEmpty);
  }

  public char delimiter() {
    return dialect.delimiter();
  }
}
