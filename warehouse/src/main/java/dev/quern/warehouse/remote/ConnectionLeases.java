package dev.quern.warehouse.remote;

import dev.quern.warehouse.Work;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which connection each statement of a session runs on: one of its own, or that of the
 * session's transaction. Used by the session's thread.
 */
final class ConnectionLeases {
  enum Outcome {
    SUCCEEDED,
    FAILED,
    /**
     * The connection was lost or the statement cancelled. A late cancellation would hit the
     * connection's next user.
     */
    UNUSABLE
  }

  private final ConnectionPool pool;
  private final Work work;
  private final RemoteEngine.@Nullable Begin begin;
  private @Nullable Connection held;
  private int begun;

  /** Without {@code begin} there is no transaction, and each statement commits on its own. */
  ConnectionLeases(ConnectionPool pool, Work work, RemoteEngine.@Nullable Begin begin) {
    this.pool = pool;
    this.work = work;
    this.begin = begin;
  }

  /** Gives {@code watch} the connection before anything is sent on it, since that can hang. */
  Connection take(Runnable checkRunning, Consumer<Connection> watch) throws SQLException {
    if (held != null) {
      watch.accept(held);
      return held;
    }
    Connection connection = pool.take(checkRunning);
    watch.accept(connection);
    try {
      pool.adapter.prepare(connection, work);
      if (begin != null) {
        connection.setAutoCommit(false);
        begin.on(connection);
        begun++;
        held = connection;
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      pool.discard(connection);
      throw e;
    }
  }

  @SuppressWarnings("ReferenceEquality") // The statement may belong to an earlier transaction.
  void release(Connection connection, Outcome outcome) {
    if (begin == null || (outcome != Outcome.SUCCEEDED && connection == held)) {
      held = null;
      if (outcome == Outcome.UNUSABLE) {
        pool.discard(connection);
      } else {
        pool.release(connection);
      }
    }
  }

  /** Returns the number of the open transaction, counted from 1, or 0 if there is none. */
  int transaction() {
    return held == null ? 0 : begun;
  }

  void commit() throws SQLException {
    try {
      if (held != null) {
        held.commit();
      }
    } finally {
      close();
    }
  }

  void close() {
    if (held != null) {
      pool.release(held);
      held = null;
    }
  }
}
