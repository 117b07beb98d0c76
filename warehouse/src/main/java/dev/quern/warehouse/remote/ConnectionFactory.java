package dev.quern.warehouse.remote;

import com.google.common.collect.Maps;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes a pool's connections, and remembers how the latest attempt went. */
final class ConnectionFactory implements DataSource {
  private final DriverAdapter adapter;
  private final Driver driver;
  private final String url;
  private final Properties properties = new Properties();
  private volatile @Nullable SQLException failure;

  ConnectionFactory(DriverAdapter adapter, ConnectionConfig config, Login login) {
    this.adapter = adapter;
    this.driver = adapter.newDriver();
    this.url = config.url();
    properties.putAll(Maps.filterKeys(adapter.defaults(config), setting -> !urlHas(setting)));
    login.properties().forEach(properties::setProperty);
    if (login.user() != null) {
      properties.setProperty("user", login.user());
    }
    if (login.password() != null) {
      properties.setProperty("password", login.password());
    }
  }

  /** Returns why the latest attempt failed, or empty if it succeeded or is still under way. */
  Optional<SQLException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public Connection getConnection() throws SQLException {
    failure = null;
    try {
      return connect();
    } catch (SQLException | RuntimeException e) {
      failure = e instanceof SQLException refused ? refused : new SQLException(e.getMessage(), e);
      // The pool logs what it is given, and a driver may quote the URL.
      throw new SQLException("no connection to " + adapter.name());
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("a pool has one login");
  }

  private Connection connect() throws SQLException {
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("warehouse.url is not a JDBC URL of " + adapter.name());
    }
    try {
      adapter.initialize(connection);
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private boolean urlHas(String setting) {
    return url.contains("?" + setting + "=") || url.contains("&" + setting + "=");
  }

  /** Ignores the pool's own short wait, since the driver's settings hold the limit. */
  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public int getLoginTimeout() {
    return 0;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter writer) throws SQLException {
    throw new SQLFeatureNotSupportedException("no log writer");
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLException("not a wrapper");
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
