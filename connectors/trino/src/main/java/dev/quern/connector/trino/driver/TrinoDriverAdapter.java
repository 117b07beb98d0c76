package dev.quern.connector.trino.driver;

import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.jdbc.ValueReader;
import dev.quern.warehouse.remote.Diagnosis;
import dev.quern.warehouse.remote.DriverAdapter;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import io.trino.jdbc.TrinoStatement;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Adapts Trino's driver. Connecting sends nothing, so an outage shows at the first statement. */
public final class TrinoDriverAdapter implements DriverAdapter {
  /** A healthy Trino holds each request for results for up to a second. */
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(2);

  private final int timeoutMillis;

  public TrinoDriverAdapter(ConnectionConfig config) {
    long millis = Math.max(config.connectTimeout().toMillis(), SHORTEST_TIMEOUT.toMillis());
    this.timeoutMillis = (int) Math.min(millis, Integer.MAX_VALUE);
  }

  @Override
  public String name() {
    return "Trino";
  }

  @Override
  public Driver newDriver() {
    return new TrinoDriver();
  }

  @Override
  public Map<String, String> defaults(ConnectionConfig config) {
    return Map.of("user", "quern", "source", "quern", "timeout", timeoutMillis + "ms");
  }

  @Override
  public void initialize(Connection connection) throws SQLException {
    TrinoConnection trino = connection.unwrap(TrinoConnection.class);
    trino.setTimeZoneId("UTC");
    trino.setLocale(Locale.US);
    // This limits how long the driver keeps asking a coordinator that has gone silent.
    trino.setNetworkTimeout(Runnable::run, timeoutMillis);
  }

  /** Sets the client tag, on which resource groups can select. */
  @Override
  public void prepare(Connection connection, Work work) throws SQLException {
    connection.setClientInfo("ClientTags", work.purpose().name().toLowerCase(Locale.ROOT));
  }

  /** Each page of a result comes with the statement's totals so far. */
  @Override
  public void reportCost(Statement statement, Consumer<Cost> increments) throws SQLException {
    var reported = new AtomicReference<>(Cost.NONE);
    statement
        .unwrap(TrinoStatement.class)
        .setProgressMonitor(
            stats -> {
              Duration cpu = Duration.ofMillis(stats.getCpuTimeMillis());
              var total = new Cost(Duration.ZERO, cpu, stats.getPhysicalInputBytes());
              increments.accept(total.minus(reported.getAndSet(total)));
            });
  }

  @Override
  public ValueReader reader(String engineType) {
    return TrinoValues.reader(engineType);
  }

  @Override
  public Diagnosis diagnose(SQLException failure) {
    return TrinoErrors.diagnose(failure);
  }
}
