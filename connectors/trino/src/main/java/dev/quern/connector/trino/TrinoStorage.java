package dev.quern.connector.trino;

import dev.quern.connector.trino.catalog.TableStatistics;
import dev.quern.connector.trino.catalog.TrinoSchema;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.connector.trino.version.IcebergTable;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Set;

/** Stores Quern's own tables. Their schema is created when the first of them needs it. */
record TrinoStorage(TrinoSchema schema) {
  String qualify(String table) {
    return schema.table(table).sql();
  }

  /** Iceberg publishes the table and its rows in one commit. */
  TableSize create(String table, String query, JdbcRunner statements) {
    String sql = "CREATE TABLE " + qualify(table) + " AS " + keepingOrder(query);
    String privilege = "an Iceberg catalog and the privilege to create tables in schema " + schema;
    long rows;
    try {
      rows = statements.update(sql, privilege);
    } catch (QuernException e) {
      if (e.code() != ErrorCode.UNKNOWN_TABLE || !e.getMessage().contains(schema.name())) {
        throw e;
      }
      createSchema(statements);
      rows = statements.update(sql, privilege);
    }
    return new TableSize(rows, bytes(schema.table(table), statements));
  }

  void drop(String table, JdbcRunner statements) {
    statements.update(
        "DROP TABLE IF EXISTS " + qualify(table),
        "the privilege to drop tables in schema " + schema);
  }

  Set<String> tables(JdbcRunner statements) {
    String sql = "SELECT table_name" + schema.listedIn("tables") + " AND table_type = 'BASE TABLE'";
    return Set.copyOf(statements.lookUpTexts(sql));
  }

  /** Trino skips the ORDER BY of a query that it stores, unless a limit or an offset follows. */
  private static String keepingOrder(String query) {
    return query.endsWith(" NULLS LAST") ? query + " OFFSET 0" : query;
  }

  void createSchema(JdbcRunner statements) {
    try {
      statements.update(
          "CREATE SCHEMA IF NOT EXISTS " + schema.sql(),
          "schema " + schema + " to exist, or the privilege to create it");
    } catch (QuernException e) {
      // IF NOT EXISTS does not cover two builds that make it at the same time.
      if (!e.getMessage().contains("already exists")) {
        throw e;
      }
    }
  }

  private static long bytes(TrinoTableName table, JdbcRunner statements) {
    try {
      return IcebergTable.recordedSize(table, statements).map(TableSize::bytes).orElse(0L);
    } catch (QuernException e) {
      if (e.code() != ErrorCode.UNKNOWN_TABLE && e.code() != ErrorCode.MISSING_PRIVILEGE) {
        throw e;
      }
      return TableStatistics.size(table, statements).bytes();
    }
  }
}
