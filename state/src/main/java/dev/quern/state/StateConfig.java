package dev.quern.state;

import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.warehouse.WarehouseReader;
import dev.quern.warehouse.config.ConnectionConfig;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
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

  public static final AllowedKeys KEYS =
      AllowedKeys.of(
          "'state'", "url", "user", "password", "properties", "schema", "lease", "advertised_url");

  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(2);

  public static Optional<StateConfig> read(YamlMapping state) {
    Optional<String> url = state.require("url").flatMap(value -> value.secret(StateConfig::url));
    ConnectionConfig.Login login = WarehouseReader.login(state);
    String schema = state.get("schema", StateConfig::schema).orElse(DEFAULT_SCHEMA);
    Duration lease = state.get("lease", StateConfig::lease).orElse(DEFAULT_LEASE);
    URI advertised = state.get("advertised_url", StateConfig::address).orElse(null);
    return url.map(found -> new StateConfig(found, login, schema, lease, advertised));
  }

  private static String url(String text) {
    if (!text.strip().startsWith("jdbc:postgresql:")) {
      throw new InvalidValue("expected a JDBC URL such as jdbc:postgresql://HOST:5432/DATABASE");
    }
    return text.strip();
  }

  private static String schema(String text) {
    if (!text.matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new InvalidValue("expected up to 63 lower-case letters, digits and '_'");
    }
    return text;
  }

  private static Duration lease(String text) {
    Duration lease = Durations.positive(text);
    if (lease.compareTo(SHORTEST_LEASE) < 0 || lease.compareTo(Duration.ofHours(1)) > 0) {
      throw new InvalidValue("expected a time from 2s to 1h");
    }
    return lease;
  }

  private static URI address(String text) {
    if (!text.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/?")) {
      throw new InvalidValue("expected a URL such as http://HOST:8080");
    }
    return URI.create(text.replaceFirst("/$", ""));
  }
}
