package dev.quern.connector.duckdb;

import dev.quern.connector.duckdb.database.DuckDbInstance;
import dev.quern.connector.duckdb.database.DuckDbStatement;
import dev.quern.connector.duckdb.database.DuckDbStorage;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.MetadataRow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * A separate DuckDB instance that holds small tables in memory. It has no worker threads: a query
 * runs on the caller's thread, and so never queues behind a scan or a refresh.
 */
final class MemoryEngine implements LocalEngine {
  /** This memory is reserved for the hash tables and sorts of the queries that run at once. */
  static final long WORKING_BYTES = 512L << 20;

  private final DuckDbInstance database;

  /** Starts an engine in which the caller will store at most {@code tableBytes}. */
  MemoryEngine(long tableBytes) {
    database =
        new DuckDbInstance(
            new DuckDbStorage.Memory(),
            Map.of(
                DuckDBDriver.JDBC_STREAM_RESULTS,
                "false",
                "threads",
                "1",
                "memory_limit",
                (2 * tableBytes + WORKING_BYTES) + "B"));
  }

  @Override
  public String qualify(String table) {
    return DuckDbStorage.qualify(table);
  }

  @Override
  public long load(String table, List<Column> columns, Rows rows) {
    long before = tableBytes();
    List<DataType> types = columns.stream().map(Column::type).toList();
    try {
      long given = append(table, columns, rows);
      try (Query query = newQuery();
          Rows stored = query.run("SELECT * FROM " + qualify(table), types)) {
        long found = 0;
        for (var row = stored.next(); row != null; row = stored.next()) {
          found = digest(found, row);
        }
        if (found != given) {
          throw new QuernException(
              ErrorCode.UNSUPPORTED, "the embedded engine cannot hold its values exactly");
        }
      }
      return Math.max(1, tableBytes() - before);
    } catch (RuntimeException failure) {
      drop(table);
      throw failure;
    }
  }

  private long append(String table, List<Column> columns, Rows rows) {
    String create =
        "CREATE TABLE " + qualify(table) + " (" + TypedAppender.definitions(columns) + ")";
    try (DuckDbStatement execution = new DuckDbStatement(database)) {
      return execution.inTransaction(
          "",
          statement -> {
            statement.execute(create);
            long digest = 0;
            try (var appender =
                ((DuckDBConnection) statement.getConnection())
                    .createAppender(DuckDbStorage.CATALOG, "main", table)) {
              for (var row = rows.next(); row != null; row = rows.next()) {
                TypedAppender.append(appender, columns, row);
                digest = digest(digest, row);
              }
            }
            return digest;
          });
    }
  }

  private static long digest(long before, @Nullable Object[] row) {
    return before * 1_000_003 + Arrays.hashCode(row) + 1;
  }

  private long tableBytes() {
    String sql =
        "SELECT sum(memory_usage_bytes) FROM duckdb_memory() WHERE tag IN ('IN_MEMORY_TABLE', 'OVERFLOW_STRINGS')";
    try (Query query = newQuery()) {
      return MetadataRow.readAll(query.run(sql, List.of())).get(0).number(0);
    }
  }

  @Override
  public void drop(String table) {
    DuckDbStatement.dropTable(database, table);
  }

  @Override
  public Query newQuery() {
    return new DuckDbStatement(database);
  }

  @Override
  public void close() {
    database.close();
  }
}
