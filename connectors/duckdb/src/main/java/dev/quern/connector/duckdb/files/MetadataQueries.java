package dev.quern.connector.duckdb.files;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import java.util.List;

/** The engine, as far as describing files needs it. */
public interface MetadataQueries {
  Rows query(String sql, List<DataType> types);

  /** Throws {@code CANCELLED} if the work is no longer wanted. */
  void checkRunning();

  /** The result of a query for one whole number. */
  default long count(String sql) {
    try (Rows rows = query(sql, List.of(DataType.BIGINT))) {
      return (Long) requireNonNull(requireNonNull(rows.next())[0]);
    }
  }
}
