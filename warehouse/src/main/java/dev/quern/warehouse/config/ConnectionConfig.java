package dev.quern.warehouse.config;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says how to reach an engine over JDBC.
 *
 * @param background the login for refreshes and estimates; the same as {@code queries} unless
 *     configured
 * @param maxConnections the limit for each of the two logins
 * @param connectTimeout also bounds the wait for a free connection, and a freshness check's
 *     metadata queries
 */
public record ConnectionConfig(
    String url,
    Login queries,
    Login background,
    int maxConnections,
    Duration connectTimeout,
    Duration refreshTimeout) {
  public static final int DEFAULT_MAX_CONNECTIONS = 16;
  public static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(10);
  public static final Duration DEFAULT_REFRESH_TIMEOUT = Duration.ofHours(2);

  /** Leaves out the URL, which may hold a password. */
  @Override
  public String toString() {
    return "connection of " + queries;
  }

  /** Credentials, and settings of the driver such as those for TLS. */
  public record Login(
      @Nullable String user, @Nullable String password, Map<String, String> properties) {
    @Override
    public String toString() {
      return "user " + user;
    }
  }
}
