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

  private final DriverAdapter adapter;
  private final ConnectionConfig config;
  private final ConnectionPool queries;
  private final ConnectionPool background;
  private final Watchdog watchdog = new Watchdog();

  public RemoteEngine(DriverAdapter adapter, ConnectionConfig config) {
    this.adapter = adapter;
    this.config = config;
    this.queries = new ConnectionPool("queries", adapter, config, config.queries());
    this.background = new ConnectionPool("background", adapter, config, config.background());
  }

  /** Returns a runner whose statements each take a connection, and commit, on their own. */
  public JdbcRunner statements(Work work) {
    return open(work, new ConnectionLeases.Separate(poolFor(work), adapter, work));
  }

  /**
   * Returns a runner whose statements share one transaction, which the first of them begins. {@link
   * StatementRunner#commit()} or a failed statement ends it, and the next statement begins another.
   */
  public JdbcRunner transaction(Work work, Begin begin) {
    return open(work, new ConnectionLeases.Shared(poolFor(work), adapter, work, begin));
  }

  @Override
  public void close() {
    queries.close();
    background.close();
    watchdog.close();
  }

  private JdbcRunner open(Work work, ConnectionLeases leases) {
    return new JdbcRunner(
        new SessionResources(adapter, poolFor(work), leases, watchdog, QueryTag.of(work)), config);
  }

  private ConnectionPool poolFor(Work work) {
    return work.purpose().isForQueries() ? queries : background;
  }
}
