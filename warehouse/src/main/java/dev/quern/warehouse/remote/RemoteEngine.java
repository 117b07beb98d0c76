package dev.quern.warehouse.remote;

import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import java.sql.Connection;
import java.sql.SQLException;

/** Holds the pools of one remote engine, which need not be up. Safe for concurrent use. */
public final class RemoteEngine implements AutoCloseable {
  /** Starts a transaction on a connection whose auto-commit is off. */
  @FunctionalInterface
  public interface Begin {
    void on(Connection connection) throws SQLException;
  }

  private final ConnectionPool queries;
  private final ConnectionPool background;
  private final Watchdog watchdog = new Watchdog();

  public RemoteEngine(DriverAdapter adapter, ConnectionConfig config) {
    this.queries = new ConnectionPool("queries", adapter, config, config.queries());
    this.background = new ConnectionPool("background", adapter, config, config.background());
  }

  /** Returns a runner whose statements each take a connection, and commit, on their own. */
  public JdbcRunner statements(Work work) {
    return new JdbcRunner(poolFor(work), watchdog, work, null);
  }

  /**
   * Returns a runner whose statements share one transaction, which the first of them begins. {@link
   * JdbcRunner#commit()} or a failed statement ends it, and the next statement begins another.
   */
  public JdbcRunner transaction(Work work, Begin begin) {
    return new JdbcRunner(poolFor(work), watchdog, work, begin);
  }

  @Override
  public void close() {
    queries.close();
    background.close();
    watchdog.close();
  }

  private ConnectionPool poolFor(Work work) {
    return work.purpose().isForQueries() ? queries : background;
  }
}
