package dev.quern.connector.duckdb.database;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.LocalEngine;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.JdbcRows;
import dev.quern.warehouse.jdbc.ValueReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A statement on a connection of its own. DuckDB ends a connection's open result when the next
 * statement starts, so sharing one would cut results short.
 */
public final class DuckDbStatement implements JdbcRows.Owner, LocalEngine.Query {
  private static final Executor SOON = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);

  private final DuckDbInstance database;
  private final Connection connection;
  private final Function<QuernException, QuernException> explain;
  private final LargeStackRunner runner = new LargeStackRunner();
  private volatile Statement statement;
  private volatile boolean cancelled;
  private volatile boolean closed;
  private boolean committed;
  private String query = "";

  public DuckDbStatement(DuckDbInstance database) {
    this(database, Function.identity());
  }

  /** {@code explain} may replace a failure with one that is nearer to its cause. */
  public DuckDbStatement(
      DuckDbInstance database, Function<QuernException, QuernException> explain) {
    this.database = database;
    this.explain = explain;
    try {
      this.connection = database.lease();
      this.statement = connection.createStatement();
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  /** Runs statements that commit together or not at all. */
  public interface Transaction<T> {
    T run(Statement statement) throws SQLException;
  }

  public Rows query(String sql, List<DataType> types) {
    query = sql;
    try {
      statement.execute("BEGIN");
      return rows(sql, types);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs a query without streaming, which needs no transaction to reveal its failures. */
  @Override
  public Rows run(String sql, List<DataType> types) {
    committed = true;
    try {
      return rows(sql, types);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private Rows rows(String sql, List<DataType> types) throws SQLException {
    ResultSet result = runner.run(sql, () -> statement.executeQuery(sql));
    return new JdbcRows(result, types, DuckDbStatement::reader, this);
  }

  /**
   * Checks that the result was complete. The driver ends a streamed result that fails midway
   * without an error, and the only sign is that its transaction takes no more statements.
   */
  @Override
  public void finish() throws SQLException {
    if (committed) {
      return;
    }
    try {
      statement.execute("SELECT 1; COMMIT");
      committed = true;
    } catch (SQLException aborted) {
      checkRunning();
      throwHiddenFailure();
      throw new SQLException("the result ended early", aborted);
    }
  }

  /** Runs the query again without a result to stream, to learn why it failed. */
  private void throwHiddenFailure() throws SQLException {
    // The driver closes a statement that fails.
    statement = connection.createStatement();
    statement.execute("ROLLBACK");
    runner.run(query, () -> statement.execute("EXPLAIN ANALYZE " + query));
  }

  public static void dropTable(DuckDbInstance database, String storedTable) {
    String sql = "DROP TABLE IF EXISTS " + DuckDbStorage.qualify(storedTable);
    try (DuckDbStatement execution = new DuckDbStatement(database)) {
      execution.inTransaction(sql, statement -> statement.execute(sql));
    }
  }

  /** Runs steps in a transaction, on a large stack if the query {@code sql} among them is long. */
  public <T> T inTransaction(String sql, Transaction<T> steps) {
    try {
      statement.execute("BEGIN");
      T result = runner.run(sql, () -> steps.run(statement));
      checkRunning();
      statement.execute("COMMIT");
      committed = true;
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Keeps interrupting, since DuckDB forgets an interrupt that comes before it starts. */
  @Override
  public synchronized void cancel() {
    if (closed && !runner.isRunning()) {
      return;
    }
    cancelled = true;
    runner.abandon(this::interrupt);
  }

  private void interrupt() {
    try {
      statement.cancel();
    } catch (SQLException e) {
      // The driver has closed the statement, so for now there is nothing to stop.
    }
    SOON.execute(this::cancel);
  }

  @Override
  public void checkRunning() {
    if (cancelled) {
      throw DuckDbErrors.cancelled();
    }
  }

  @Override
  public QuernException failure(SQLException cause) {
    database.recoverFrom(cause, connection);
    return cancelled ? DuckDbErrors.cancelled() : explain.apply(DuckDbErrors.translate(cause));
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (!cancelled && !runner.isRunning() && reset()) {
      database.giveBack(connection);
    } else {
      runner.afterwards(() -> database.discard(connection));
    }
  }

  /** Readies the connection for another statement, and returns whether that worked. */
  private boolean reset() {
    try (Statement last = statement) {
      if (!committed) {
        last.execute("ROLLBACK");
      }
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** Picks the one getter of the driver that is right for all the values of a type. */
  private static ValueReader reader(String engineType) {
    return switch (engineType) {
      // Read as an object, it passes through the JVM's zone and is an hour off when clocks go back.
      case "TIMESTAMP WITH TIME ZONE" -> DuckDbStatement::instant;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
          (row, column) -> row.getObject(column, LocalDateTime.class);
      // This covers dates too: asking for LocalDate by class would use the Julian calendar before
      // 1582.
      default -> ResultSet::getObject;
    };
  }

  private static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    long micros = row.getLong(column);
    return row.wasNull() ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
