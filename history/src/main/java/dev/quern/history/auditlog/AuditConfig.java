package dev.quern.history.auditlog;

import dev.quern.model.yaml.AllowedKeys;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.Scalars;
import dev.quern.model.yaml.YamlMapping;
import java.time.Duration;

/**
 * Sets how long the history and the audit log are kept.
 *
 * @param keepQueries bounds the query history, as does {@code maxQueries}
 * @param maxEvents for each other kind of entry
 * @param maxVersions for each view
 */
public record AuditConfig(
    Duration keepQueries, int maxQueries, Duration keepEvents, int maxEvents, int maxVersions) {
  public static final AuditConfig DEFAULT =
      new AuditConfig(Duration.ofDays(30), 100_000, Duration.ofDays(365), 50_000, 1_000);

  public static final AllowedKeys KEYS =
      AllowedKeys.of(
          "'audit'", "keep_queries", "max_queries", "keep_events", "max_events", "max_versions");

  public static AuditConfig read(YamlMapping audit) {
    return new AuditConfig(
        audit.get("keep_queries", Durations::positive).orElse(DEFAULT.keepQueries()),
        audit.get("max_queries", Scalars::count).orElse(DEFAULT.maxQueries()),
        audit.get("keep_events", Durations::positive).orElse(DEFAULT.keepEvents()),
        audit.get("max_events", Scalars::count).orElse(DEFAULT.maxEvents()),
        audit.get("max_versions", Scalars::count).orElse(DEFAULT.maxVersions()));
  }
}
