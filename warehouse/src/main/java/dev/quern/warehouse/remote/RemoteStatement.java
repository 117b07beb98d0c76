package dev.quern.warehouse.remote;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.jdbc.JdbcRows;
import dev.quern.warehouse.remote.ConnectionLeases.Outcome;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt at one statement. Only {@link #cancel} may be called from another thread. */
final class RemoteStatement implements JdbcRows.Owner, AutoCloseable {
  private static final int FETCH_SIZE = 4096;
  private static final Duration BETWEEN_INTERRUPTS = Duration.ofMillis(50);
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final JdbcRunner runner;
  private final String privilege;
  private final Consumer<Cost> costIncrements;
  private final AtomicReference<@Nullable QuernException> stopped = new AtomicReference<>();
  private @Nullable Connection connection;
  private volatile @Nullable Connection watched;
  private volatile @Nullable Statement statement;
  private volatile boolean closed;
  private @Nullable Future<?> deadline;
  private Outcome outcome = Outcome.SUCCEEDED;
  private boolean disconnected;

  RemoteStatement(JdbcRunner runner, String privilege, Consumer<Cost> costIncrements) {
    this.runner = runner;
    this.privilege = privilege;
    this.costIncrements = costIncrements;
  }

  Rows query(String sql, List<DataType> types, Duration limit) {
    try {
      Statement started = start(limit);
      started.setFetchSize(FETCH_SIZE);
      ResultSet result = started.executeQuery(runner.tag + sql);
      return new JdbcRows(result, types, runner.pool.adapter::reader, this);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  long update(String sql, Duration limit) {
    try {
      Statement started = start(limit);
      started.execute(runner.tag + sql);
      // A driver may return from a cancelled statement as though it had finished.
      checkRunning();
      return started.getLargeUpdateCount();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void cancel() {
    stop(RemoteErrors.cancelled());
  }

  boolean wasDisconnected() {
    return disconnected;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void checkRunning() {
    QuernException reason = stopped.get();
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public QuernException failure(SQLException cause) {
    RemoteErrors errors = runner.pool.errors;
    QuernException reason = stopped.get();
    disconnected = reason == null && errors.isDisconnection(cause);
    outcome = disconnected ? Outcome.UNUSABLE : Outcome.FAILED;
    close();
    if (disconnected) {
      runner.pool.evictIdle();
    }
    return reason == null ? errors.of(cause, privilege) : reason;
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    if (deadline != null) {
      deadline.cancel(false);
    }
    try {
      if (statement != null) {
        statement.close();
      }
    } catch (SQLException e) {
      outcome = Outcome.UNUSABLE;
    }
    if (connection != null) {
      runner.leases.release(connection, stopped.get() == null ? outcome : Outcome.UNUSABLE);
    }
  }

  private Statement start(Duration limit) throws SQLException {
    Connection taken = runner.leases.take(this::checkRunning, given -> watch(given, limit));
    connection = taken;
    Statement created = taken.createStatement();
    statement = created;
    created.setEscapeProcessing(false);
    runner.pool.adapter.reportCost(created, costIncrements);
    checkRunning();
    return created;
  }

  private void watch(Connection given, Duration limit) {
    watched = given;
    deadline = runner.after(limit, () -> stop(timedOut(limit)));
  }

  private synchronized void stop(QuernException reason) {
    if (!closed && stopped.compareAndSet(null, reason)) {
      var unused = runner.after(Duration.ZERO, this::interrupt);
      unused = runner.after(GRACE, this::abort);
    }
  }

  /** Keeps interrupting, since drivers forget an interrupt that comes before the start. */
  private void interrupt() {
    Statement running = statement;
    if (closed) {
      return;
    }
    try {
      if (running != null) {
        running.cancel();
      }
      var unused = runner.after(BETWEEN_INTERRUPTS, this::interrupt);
    } catch (SQLException e) {
      abort();
    }
  }

  /** Frees the waiting thread when the engine does not answer even a cancellation. */
  private void abort() {
    Connection stuck = watched;
    try {
      if (!closed && stuck != null) {
        stuck.abort(Runnable::run);
      }
    } catch (SQLException e) {
      // The connection is closed already, which is all that was wanted.
    }
  }

  private QuernException timedOut(Duration limit) {
    return new QuernException(
        ErrorCode.TIMEOUT,
        runner.pool.adapter.name() + " did not finish within " + limit.toMillis() + " ms");
  }
}
