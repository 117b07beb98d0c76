package dev.quern.connector.trino.catalog;

import dev.quern.warehouse.jdbc.Sql;
import java.util.List;

/** All three parts of the name of a table or view. */
public record TrinoTableName(TrinoSchema schema, String table) {
  public String sql() {
    return schema.sql() + "." + Sql.name(table);
  }

  /** Returns the SQL name of one of the table's Iceberg metadata tables, such as {@code refs}. */
  public String metadata(String kind) {
    return metadataTable(kind).sql();
  }

  public TrinoTableName metadataTable(String kind) {
    return schema.table(table + "$" + kind);
  }

  public List<String> lastParts(int count) {
    return List.of(schema.catalog(), schema.name(), table).subList(Math.max(0, 3 - count), 3);
  }

  @Override
  public String toString() {
    return schema + "." + table;
  }
}
