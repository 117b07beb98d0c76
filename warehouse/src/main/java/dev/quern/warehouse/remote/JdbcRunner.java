package dev.quern.warehouse.remote;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.jdbc.MetadataRow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements of one session, tagged and within time limits. Used by one thread, except for
 * {@link #cancel}. Every failure is a {@link dev.quern.model.error.QuernException}.
 *
 * <p>A read whose connection is lost is tried once more, if it has delivered no row and no earlier
 * statement shared its transaction. A write never is, since it may have happened.
 */
public final class JdbcRunner implements AutoCloseable {
  private static final String READ = "the privilege to read each table of the view";

  private final SessionResources resources;
  private final ConnectionConfig config;
  private final Set<RemoteStatement> running = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Cost> cost = new AtomicReference<>(Cost.NONE);
  private volatile boolean cancelled;

  JdbcRunner(SessionResources resources, ConnectionConfig config) {
    this.resources = resources;
    this.config = config;
  }

  /** Streams a result, for as long as a refresh may take. */
  public Rows query(String sql, List<DataType> types) {
    return new Read(sql, types, config.refreshTimeout());
  }

  /** Reads a small result whole, such as metadata, within the time allowed for connecting. */
  public List<MetadataRow> lookUp(String sql, DataType... types) {
    return MetadataRow.readAll(new Read(sql, List.of(types), config.connectTimeout()));
  }

  /** Reads the one row of a query that may scan a table, within the time allowed for a refresh. */
  public MetadataRow aggregate(String sql, DataType... types) {
    return MetadataRow.readAll(query(sql, List.of(types))).get(0);
  }

  /**
   * Runs a statement that has no result, and returns the number of rows that it wrote.
   *
   * @param privilege completes "user x needs ...", should the engine deny the statement
   */
  public long update(String sql, String privilege) {
    try (RemoteStatement statement = start(privilege)) {
      return statement.update(sql, config.refreshTimeout());
    }
  }

  /** Returns the number of the session's open transaction, from 1, or 0 if none is open. */
  public int transaction() {
    return resources.leases().transaction();
  }

  /** Closes open results and commits the open transaction, if there is one. */
  public void commit() {
    checkRunning();
    closeResults();
    try {
      resources.leases().commit();
    } catch (SQLException e) {
      throw resources.pool().errors().of(e, "the privilege to write");
    }
  }

  /** Runs an action later, on another thread. */
  public Future<?> after(Duration delay, Runnable action) {
    return resources.watchdog().after(delay, action);
  }

  /** Returns what the engine has reported of the cost of these statements. */
  public Cost cost() {
    return requireNonNull(cost.get());
  }

  /** Stops what runs, in the engine too, and refuses further statements. Does not block. */
  public void cancel() {
    cancelled = true;
    running.forEach(RemoteStatement::cancel);
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    closeResults();
    resources.leases().close();
  }

  private void closeResults() {
    running.forEach(RemoteStatement::close);
    running.clear();
  }

  private RemoteStatement start(String privilege) {
    running.removeIf(RemoteStatement::isClosed);
    RemoteStatement statement =
        new RemoteStatement(resources, privilege, rise -> cost.accumulateAndGet(rise, Cost::plus));
    // The statement is registered before the check, so that a concurrent cancel is never missed.
    running.add(statement);
    checkRunning();
    return statement;
  }

  private void checkRunning() {
    if (cancelled) {
      throw RemoteErrors.cancelled();
    }
  }

  /** A result that starts over if its connection is lost before the first row. */
  private final class Read implements Rows {
    private final String sql;
    private final List<DataType> types;
    private final Duration limit;
    private boolean repeatable = transaction() == 0;
    private RemoteStatement statement;
    private Rows rows;

    Read(String sql, List<DataType> types, Duration limit) {
      this.sql = sql;
      this.types = types;
      this.limit = limit;
      this.statement = start(READ);
      this.rows = open();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      try {
        var row = rows.next();
        repeatable = false;
        return row;
      } catch (RuntimeException e) {
        startOverOrThrow(e);
        rows = open();
        return next();
      }
    }

    @Override
    public void close() {
      statement.close();
    }

    private Rows open() {
      try {
        return statement.query(sql, types, limit);
      } catch (RuntimeException e) {
        startOverOrThrow(e);
        return open();
      }
    }

    private void startOverOrThrow(RuntimeException failure) {
      statement.close();
      if (!repeatable || !statement.wasDisconnected()) {
        throw failure;
      }
      repeatable = false;
      statement = start(READ);
    }
  }
}
