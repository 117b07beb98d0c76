package dev.quern.warehouse.remote;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;

/** Pools the connections of one login. None is made until one is needed. */
final class ConnectionPool implements AutoCloseable {
  /** This is HikariCP's shortest wait. It sits out a longer one even if the engine is down. */
  private static final Duration SLICE = Duration.ofMillis(250);

  final DriverAdapter adapter;
  final ConnectionConfig config;
  final RemoteErrors errors;
  private final ConnectionFactory factory;
  private final HikariDataSource connections;

  ConnectionPool(String name, DriverAdapter adapter, ConnectionConfig config, Login login) {
    this.adapter = adapter;
    this.config = config;
    this.factory = new ConnectionFactory(adapter, config, login);
    this.errors = new RemoteErrors(adapter, config.url(), login);
    HikariConfig settings = new HikariConfig();
    settings.setPoolName("quern-" + name);
    settings.setDataSource(factory);
    settings.setMaximumPoolSize(config.maxConnections());
    settings.setMinimumIdle(0);
    settings.setInitializationFailTimeout(-1);
    settings.setConnectionTimeout(SLICE.toMillis());
    settings.setValidationTimeout(housekeepingMillis());
    this.connections = new HikariDataSource(settings);
  }

  /** Waits for a connection; {@code checkRunning} ends the wait by throwing. */
  Connection take(Runnable checkRunning) {
    long began = System.nanoTime();
    while (true) {
      checkRunning.run();
      try {
        return connections.getConnection();
      } catch (SQLTransientConnectionException stillWaiting) {
        Optional<SQLException> refusal = factory.failure();
        if (refusal.isPresent()) {
          throw errors.ofConnecting(refusal.get());
        }
        if (System.nanoTime() - began >= config.connectTimeout().toNanos()) {
          throw exhausted();
        }
      } catch (SQLException e) {
        throw Thread.currentThread().isInterrupted()
            ? RemoteErrors.cancelled()
            : errors.ofConnecting(e);
      }
    }
  }

  /** Rolls back what is open and returns the connection for reuse. */
  void release(Connection connection) {
    try {
      // The pool rolls back only what it saw begin.
      if (!connection.getAutoCommit()) {
        connection.setNetworkTimeout(Runnable::run, housekeepingMillis());
        connection.rollback();
      }
      connection.close();
    } catch (SQLException e) {
      discard(connection);
    }
  }

  void discard(Connection connection) {
    connections.evictConnection(connection);
  }

  /** When one connection is lost, the idle ones have most likely been lost with it. */
  void evictIdle() {
    connections.getHikariPoolMXBean().softEvictConnections();
  }

  @Override
  public void close() {
    connections.close();
  }

  /** Returns the time limit on a ping or a rollback, neither of which can be cancelled. */
  private int housekeepingMillis() {
    return (int) Math.max(SLICE.toMillis(), Math.min(5_000, config.connectTimeout().toMillis()));
  }

  private QuernException exhausted() {
    String cause =
        connections.getHikariPoolMXBean().getActiveConnections() >= config.maxConnections()
            ? "all %s connections to %s stayed busy"
                .formatted(config.maxConnections(), adapter.name())
            : adapter.name() + " accepted no connection";
    return new QuernException(
        ErrorCode.WAREHOUSE_UNAVAILABLE,
        cause + " for " + config.connectTimeout().toMillis() + " ms");
  }
}
