package dev.quern.testing;

import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlParser;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Builds settings for tests that run without the server. */
public final class TestSettings {
  private TestSettings() {}

  /** Parses the text of a {@code quern.yaml}. */
  public static YamlMapping parse(String yaml) {
    var faults = new FileFaults("quern.yaml");
    return YamlParser.settings(
            yaml.isBlank() ? "{}" : yaml,
            AllowedKeys.of("the settings", "warehouse"),
            UnaryOperator.identity(),
            faults)
        .orElseThrow(() -> new IllegalArgumentException(faults.all().toString()));
  }

  /** Returns the default settings for a connection of one user. */
  public static ConnectionConfig connection(String url, String user) {
    Login login = new Login(user, null, Map.of());
    return new ConnectionConfig(
        url,
        login,
        login,
        ConnectionConfig.DEFAULT_MAX_CONNECTIONS,
        ConnectionConfig.DEFAULT_CONNECT_TIMEOUT,
        ConnectionConfig.DEFAULT_REFRESH_TIMEOUT);
  }
}
