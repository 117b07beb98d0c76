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

  default List<MetadataRow> lookUp(String sql) {
    return MetadataRow.readAll(query(sql, List.of()));
  }

  default long count(String sql) {
    return lookUp(sql).get(0).number(0);
  }
}
