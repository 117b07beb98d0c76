package dev.quern.connector.trino;

import dev.quern.warehouse.jdbc.Sql;

/** A schema with its catalog, in lower case as Trino has them. */
record Schema(String catalog, String name) {
  FullName table(String table) {
    return new FullName(this, table);
  }

  String sql() {
    return Sql.name(catalog) + "." + Sql.name(name);
  }

  /** FROM and WHERE for this schema's rows in a table of {@code information_schema}. */
  String listedIn(String table) {
    return " FROM %s.information_schema.%s WHERE table_schema = %s"
        .formatted(Sql.name(catalog), table, Sql.text(name));
  }

  @Override
  public String toString() {
    return catalog + "." + name;
  }
}
