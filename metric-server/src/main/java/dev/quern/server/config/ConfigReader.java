package dev.quern.server.config;

import dev.quern.materializer.MaterializerConfig;
import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.FileFaults;
import dev.quern.model.yaml.ModelSettingsReader;
import dev.quern.model.yaml.ViewReader;
import dev.quern.model.yaml.YamlMapping;
import dev.quern.model.yaml.YamlParser;
import dev.quern.model.yaml.YamlValue;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.WarehouseReader;
import java.time.Duration;
import java.util.Optional;

/** Reads {@code quern.yaml}. */
final class ConfigReader {
  private static final AllowedKeys CONFIG =
      AllowedKeys.of(
          "the settings",
          "max_staleness",
          "query_timeout",
          "timezone",
          "refresh",
          "max_concurrent_refreshes",
          "advisor",
          "audit",
          "tables",
          "models",
          "auth",
          "limits",
          "local_tier",
          "state",
          "tls",
          "warehouse");

  private static final AllowedKeys TLS = AllowedKeys.of("'tls'", "certificate", "key");

  private ConfigReader() {}

  /** Returns the settings, unless the file is empty or cannot be read at all. */
  static Optional<ProjectConfig> read(String text, VariableExpander variables, FileFaults faults) {
    return YamlParser.settings(text, CONFIG, variables::expand, faults)
        .map(config -> config(config, faults));
  }

  private static ProjectConfig config(YamlMapping config, FileFaults faults) {
    WarehouseConfig warehouse = WarehouseReader.read(config);
    Optional<YamlMapping> limits = config.block("limits", LimitsReader.KEYS);
    return new ProjectConfig(
        warehouse,
        ViewReader.defaults(config),
        ModelSettingsReader.read(config, faults),
        MaterializerConfig.read(config),
        queryTimeout(config, limits).orElse(ProjectConfig.DEFAULT.queryTimeout()),
        limits
            .map(block -> LimitsReader.read(block, warehouse))
            .orElseGet(() -> Limits.of(warehouse)),
        config.block("tls", TLS).flatMap(ConfigReader::tls).orElse(null),
        AuthReader.read(config).orElse(null));
  }

  private static Optional<Duration> queryTimeout(YamlMapping config, Optional<YamlMapping> limits) {
    Optional<Duration> outside = config.get("query_timeout", Durations::positive);
    Optional<Duration> inside =
        limits.flatMap(block -> block.get("query_timeout", Durations::positive));
    if (outside.isPresent() && inside.isPresent()) {
      config.faultAt("query_timeout", "'query_timeout' is also given in 'limits'; keep one");
    }
    return inside.or(() -> outside);
  }

  private static Optional<ProjectConfig.Tls> tls(YamlMapping tls) {
    Optional<String> certificate = tls.require("certificate").flatMap(YamlValue::text);
    Optional<String> key = tls.require("key").flatMap(YamlValue::text);
    return certificate.flatMap(chain -> key.map(secret -> new ProjectConfig.Tls(chain, secret)));
  }
}
