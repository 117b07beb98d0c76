package dev.quern.materializer.config;

import dev.quern.warehouse.config.ConnectionConfig;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database for the state, which several servers can share.
 *
 * @param lease how long a leader that has stopped answering keeps the others waiting
 * @param advertisedUrl where the others reach this server, if not at the address that it listens on
 */
public record StateConfig(
    String url,
    ConnectionConfig.Login login,
    String schema,
    Duration lease,
    @Nullable URI advertisedUrl) {
  public static final String DEFAULT_SCHEMA = "quern_state";
  public static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);

  /** Leaves out the URL, which may hold a password. */
  @Override
  public String toString() {
    return "state in schema " + schema;
  }
}
