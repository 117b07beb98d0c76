package dev.quern.warehouse.remote;

import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import java.sql.Connection;
import java.sql.SQLException;

/** The way to one remote engine, which need not be up. Safe for concurrent use. */
public final class Remote implements AutoCloseable {
  /** Starts a transaction on a connection whose auto-commit is off. */
  @FunctionalInterface
  public interface Begin {
    void on(Connection connection) throws SQLException;
  }

  private final Protocol protocol;
  private final ConnectionConfig config;
  private final Pool queries;
  private final Pool background;
  private final Watchdog watchdog = new Watchdog();

  public Remote(Protocol protocol, ConnectionConfig config) {
    this.protocol = protocol;
    this.config = config;
    this.queries = new Pool("queries", protocol, config, config.queries());
    this.background = new Pool("background", protocol, config, config.background());
  }

  /** Statements that each take a connection, and commit, on their own. */
  public Statements statements(Work work) {
    return open(work, new Leases.Separate(poolFor(work), protocol, work));
  }

  /**
   * Statements that share one transaction, which the first of them begins. {@link
   * Statements#commit()} ends it, and so does a statement that fails; the next begins another.
   */
  public Statements transaction(Work work, Begin begin) {
    return open(work, new Leases.Shared(poolFor(work), protocol, work, begin));
  }

  @Override
  public void close() {
    queries.close();
    background.close();
    watchdog.close();
  }

  private Statements open(Work work, Leases leases) {
    return new Statements(
        new Channel(protocol, poolFor(work), leases, watchdog, QueryTag.of(work)), config);
  }

  private Pool poolFor(Work work) {
    return work.purpose().isForQueries() ? queries : background;
  }
}
