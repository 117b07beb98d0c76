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

/** Adapts the JDBC driver of one remote engine. Safe for concurrent use. */
public interface DriverAdapter {
  /** Returns the engine's name for messages. */
  String name();

  Driver newDriver();

  /** Returns the driver's settings that apply unless the URL or the login has its own. */
  Map<String, String> defaults(ConnectionConfig config);

  /** Sets up a new connection once, for example by setting its time zone. */
  default void initialize(Connection connection) throws SQLException {}

  /** Prepares a connection each time that it is taken from the pool. */
  default void prepare(Connection connection, Work work) throws SQLException {}

  /** Makes a statement that is about to run report each increase in its cost, on any thread. */
  default void reportCost(Statement statement, Consumer<Cost> increments) throws SQLException {}

  /** Returns an exact reader for a type, which gives dates and times as {@code java.time}. */
  ValueReader reader(String engineType);

  Diagnosis diagnose(SQLException failure);
}
