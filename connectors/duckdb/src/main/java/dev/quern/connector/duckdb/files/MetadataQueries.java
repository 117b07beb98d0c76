package dev.quern.connector.duckdb.files;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.MetadataRow;
import java.util.List;

/** Runs the queries with which files are inspected. */
public interface MetadataQueries {
  Rows query(String sql, List<DataType> types);

  /** Throws {@code CANCELLED} if the work is no longer wanted. */
  void checkRunning();

  default List<MetadataRow> lookUp(String sql, DataType... types) {
    return MetadataRow.readAll(query(sql, List.of(types)));
  }

  default long count(String sql) {
    return lookUp(sql, DataType.BIGINT).get(0).number(0);
  }
}
