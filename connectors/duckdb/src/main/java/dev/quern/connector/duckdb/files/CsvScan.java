package dev.quern.connector.duckdb.files;

import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import dev.quern.warehouse.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reads clean CSV files that are written alike. DuckDB is told everything and guesses nothing.
 *
 * @param keys the column that each field of a row belongs to; empty for a field that is left out
 * @param bigints the keys of the whole numbers that may be too long for a double
 * @param hasQuotedEmpty whether some field is {@code ""}, which is empty text but NULL in other
 *     types
 */
record CsvScan(char delimiter, List<String> keys, Set<String> bigints, boolean hasQuotedEmpty)
    implements FileScan {
  @Override
  public String from(String paths, List<FileColumn> table) {
    String columns =
        IntStream.range(0, keys.size())
            .mapToObj(i -> "c" + i + ": " + Sql.text(parsedType(keys.get(i), table)))
            .collect(Collectors.joining(", ", "{", "}"));
    // The scan has checked every row, and strict mode would refuse mixed line ends.
    return "read_csv(%s, columns = %s, delim = %s"
            .formatted(paths, columns, Sql.text(String.valueOf(delimiter)))
        + ", header = true, quote = '\"', escape = '\"', auto_detect = false"
        + ", allow_quoted_nulls = false, strict_mode = false, hive_partitioning = false)";
  }

  @Override
  public Optional<String> select(FileColumn column) {
    int index = keys.indexOf(column.key());
    if (index < 0) {
      return Optional.empty();
    }
    FileColumn read = asRead(column);
    String sql =
        hasQuotedEmpty && !column.type().is(Kind.TEXT)
            ? read.cast("nullif(c" + index + ", '')")
            : "c" + index;
    return Optional.of(read.equals(column) ? sql : StoredValue.plain(read.type()).as(sql, column));
  }

  private FileColumn asRead(FileColumn column) {
    return column.type().is(Kind.DOUBLE) && bigints.contains(column.key())
        ? FileColumn.of(column.name(), DataType.BIGINT, column.origin())
        : column;
  }

  private String parsedType(String key, List<FileColumn> table) {
    return table.stream()
        .filter(column -> column.key().equals(key) && column.fault() == null && !hasQuotedEmpty)
        .map(column -> asRead(column).engineType())
        .findFirst()
        .orElse("VARCHAR");
  }
}
