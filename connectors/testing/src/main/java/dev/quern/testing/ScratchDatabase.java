package dev.quern.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quern.warehouse.WarehouseConfig;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/**
 * A schema for sources and one for materializations, dropped on closing. The servers are named by
 * {@code QUERN_TEST_TRINO} and {@code QUERN_TEST_POSTGRES}: JDBC URLs that end in an Iceberg
 * catalog and in a database. Give its tests {@code @Tag("engine")}, by which CI picks them.
 */
public final class ScratchDatabase implements AutoCloseable {
  private static final String USER = "postgres";

  private final Engine engine;
  private final String schema = "test_" + UUID.randomUUID().toString().substring(0, 8);
  private final String url;
  private Runnable afterClosing = () -> {};

  private ScratchDatabase(Engine engine, String server) {
    this.engine = engine;
    this.url = server + (engine == Engine.TRINO ? "/" : "?currentSchema=") + schema;
  }

  /** Creates a scratch database, or skips the calling test if no such server is named. */
  public static ScratchDatabase on(Engine engine) {
    assumeTrue(!server(engine).isEmpty(), "QUERN_TEST_" + engine + " is not set");
    return require(engine);
  }

  /** Creates a whole database, for tests of a publication, an extension or the like. */
  public static ScratchDatabase inOwnPostgresDatabase() {
    ScratchDatabase host = on(Engine.POSTGRES);
    host.execute("CREATE DATABASE " + host.schema);
    var database =
        new ScratchDatabase(
            Engine.POSTGRES, server(Engine.POSTGRES).replaceFirst("[^/]*$", host.schema));
    database.execute("CREATE SCHEMA " + database.schema);
    database.afterClosing =
        () -> {
          host.execute("DROP DATABASE " + host.schema + " WITH (FORCE)");
          host.close();
        };
    return database;
  }

  /** Creates a scratch database outside a test, and fails if no such server is named. */
  public static ScratchDatabase require(Engine engine) {
    String server = server(engine);
    if (server.isEmpty()) {
      throw new IllegalStateException("Set QUERN_TEST_" + engine + " to a JDBC URL");
    }
    ScratchDatabase database = new ScratchDatabase(engine, server);
    database.execute("CREATE SCHEMA " + database.schema);
    return database;
  }

  /** Returns the schema of the sources, in which a name of one part is looked up. */
  public String schema() {
    return schema;
  }

  public WarehouseConfig config() {
    return new WarehouseConfig(
        engine.connector(), schema + "_quern", TestSettings.connection(url, USER), null, Map.of());
  }

  /** Returns {@link #config()} as a line of {@code quern.yaml}. */
  public String yaml() {
    return "warehouse: {type: %s, url: '%s', user: %s, schema: %s}\n"
        .formatted(engine.name().toLowerCase(Locale.ROOT), url, USER, config().schema());
  }

  public Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", USER);
    if (engine == Engine.TRINO) {
      properties.setProperty("timezone", "UTC");
    }
    return DriverManager.getConnection(url, properties);
  }

  /** Runs statements, each in a commit of its own. */
  public void execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    execute(
        "DROP SCHEMA IF EXISTS " + config().schema() + " CASCADE",
        "DROP SCHEMA " + schema + " CASCADE");
    afterClosing.run();
  }

  private static String server(Engine engine) {
    return System.getenv().getOrDefault("QUERN_TEST_" + engine, "");
  }
}
