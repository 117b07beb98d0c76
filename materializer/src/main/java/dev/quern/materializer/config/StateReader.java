package dev.quern.materializer.config;

import dev.quern.model.yaml.Block;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.InvalidValue;
import dev.quern.model.yaml.Keys;
import dev.quern.warehouse.WarehouseReader;
import dev.quern.warehouse.config.ConnectionConfig;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Reads the {@code state} settings. No fault shows the URL or the password. */
final class StateReader {
  static final Keys KEYS =
      Keys.of(
          "'state'", "url", "user", "password", "properties", "schema", "lease", "advertised_url");

  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(2);

  private StateReader() {}

  static Optional<StateConfig> read(Block state) {
    Optional<String> url = state.require("url").flatMap(value -> value.secret(StateReader::url));
    ConnectionConfig.Login login = WarehouseReader.login(state);
    String schema = state.get("schema", StateReader::schema).orElse(StateConfig.DEFAULT_SCHEMA);
    Duration lease = state.get("lease", StateReader::lease).orElse(StateConfig.DEFAULT_LEASE);
    URI advertised = state.get("advertised_url", StateReader::address).orElse(null);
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
