package dev.quern.warehouse.remote;

import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.jdbc.ValueReader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.Consumer;

/** What differs between the drivers of remote engines. Safe for concurrent use. */
public interface DriverAdapter {
  /** The engine's name in messages. */
  String name();

  Driver driver();

  /** Settings of the driver that hold unless the URL or the login has its own. */
  Map<String, String> defaults(ConnectionConfig config);

  /** Sets up a new connection, once: its time zone, for one. */
  void initialize(Connection connection) throws SQLException;

  /**
   * Prepares a connection each time that it is taken from the pool. If this turns auto-commit off,
   * a write that has the connection to itself is committed, and all else is rolled back.
   */
  void prepare(Connection connection, Work work) throws SQLException;

  /** Has a statement that is about to run report each rise in its cost, on any thread. */
  default void reportCost(Statement statement, Consumer<Cost> increments) throws SQLException {}

  /** Reads a column of this type exactly, dates and times as {@code java.time}. */
  ValueReader reader(String engineType);

  Diagnosis diagnose(SQLException failure);
}
