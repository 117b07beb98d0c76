package dev.quern.warehouse.remote;

import dev.quern.warehouse.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which connection each statement of a session runs on. Used by the session's thread. */
sealed interface ConnectionLeases {
  enum Outcome {
    SUCCEEDED,
    FAILED,
    /**
     * The connection was lost or the statement cancelled. A late cancellation would hit the
     * connection's next user.
     */
    UNUSABLE
  }

  /** Gives {@code watch} the connection before anything is sent on it, since that can hang. */
  Connection take(Runnable checkRunning, Consumer<Connection> watch) throws SQLException;

  /** Runs after a write, before the connection is released. */
  void written(Connection connection) throws SQLException;

  void release(Connection connection, Outcome outcome);

  /** Returns the number of the open transaction, counted from 1, or 0 if there is none. */
  int transaction();

  void commit() throws SQLException;

  void close();

  private static void returnToPool(ConnectionPool pool, Connection connection, Outcome outcome) {
    if (outcome == Outcome.UNUSABLE) {
      pool.discard(connection);
    } else {
      pool.release(connection);
    }
  }

  /** Takes a connection for each statement. */
  record Separate(ConnectionPool pool, DriverAdapter adapter, Work work)
      implements ConnectionLeases {
    @Override
    public Connection take(Runnable checkRunning, Consumer<Connection> watch) throws SQLException {
      Connection connection = pool.take(checkRunning);
      watch.accept(connection);
      try {
        adapter.prepare(connection, work);
        return connection;
      } catch (SQLException | RuntimeException e) {
        pool.discard(connection);
        throw e;
      }
    }

    @Override
    public void written(Connection connection) throws SQLException {
      if (!connection.getAutoCommit()) {
        connection.commit();
      }
    }

    @Override
    public void release(Connection connection, Outcome outcome) {
      returnToPool(pool, connection, outcome);
    }

    @Override
    public int transaction() {
      return 0;
    }

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }

  /** Holds one connection for as long as its transaction lasts. */
  final class Shared implements ConnectionLeases {
    private final ConnectionPool pool;
    private final Separate source;
    private final RemoteEngine.Begin begin;
    private @Nullable Connection held;
    private int begun;

    Shared(ConnectionPool pool, DriverAdapter adapter, Work work, RemoteEngine.Begin begin) {
      this.pool = pool;
      this.source = new Separate(pool, adapter, work);
      this.begin = begin;
    }

    @Override
    public Connection take(Runnable checkRunning, Consumer<Connection> watch) throws SQLException {
      if (held != null) {
        watch.accept(held);
        return held;
      }
      Connection connection = source.take(checkRunning, watch);
      try {
        connection.setAutoCommit(false);
        begin.on(connection);
      } catch (SQLException | RuntimeException e) {
        pool.discard(connection);
        throw e;
      }
      begun++;
      held = connection;
      return connection;
    }

    @Override
    public void written(Connection connection) {}

    @Override
    @SuppressWarnings("ReferenceEquality") // The statement may belong to an earlier transaction.
    public void release(Connection connection, Outcome outcome) {
      if (outcome != Outcome.SUCCEEDED && connection == held) {
        end(outcome);
      }
    }

    @Override
    public int transaction() {
      return held == null ? 0 : begun;
    }

    @Override
    public void commit() throws SQLException {
      try {
        if (held != null) {
          held.commit();
        }
      } finally {
        close();
      }
    }

    @Override
    public void close() {
      end(Outcome.SUCCEEDED);
    }

    private void end(Outcome outcome) {
      if (held != null) {
        returnToPool(pool, held, outcome);
        held = null;
      }
    }
  }
}
