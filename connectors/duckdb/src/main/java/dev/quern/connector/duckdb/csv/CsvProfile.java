package dev.quern.connector.duckdb.csv;

import java.util.List;

/**
 * The result of scanning a whole CSV file. Its types depend on the table's other files; see {@link
 * CsvSchemaInference}.
 *
 * @param tidy whether the file is plain UTF-8 with one row on each line, and nothing to trim or
 *     leave out
 */
public record CsvProfile(CsvDialect dialect, List<ColumnProfile> columns, long rows, boolean tidy) {

  /** Whether some field is a pair of quotes with nothing between them. */
  public boolean hasQuotedEmpty() {
    return columns.stream().anyMatch(column -> column.hasQuotedEmpty);
  }

  public char delimiter() {
    return dialect.delimiter();
  }
}
