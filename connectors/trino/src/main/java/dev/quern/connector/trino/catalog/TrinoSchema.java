package dev.quern.connector.trino.catalog;

import dev.quern.warehouse.jdbc.Sql;

/** A schema with its catalog, in lower case as Trino has them. */
public record TrinoSchema(String catalog, String name) {
  public TrinoTableName table(String table) {
    return new TrinoTableName(this, table);
  }

  public String sql() {
    return Sql.name(catalog) + "." + Sql.name(name);
  }

  /** Returns FROM and WHERE for this schema's rows in a table of {@code information_schema}. */
  public String listedIn(String table) {
    return " FROM %s.information_schema.%s WHERE table_schema = %s"
        .formatted(Sql.name(catalog), table, Sql.text(name));
  }

  @Override
  public String toString() {
    return catalog + "." + name;
  }
}
