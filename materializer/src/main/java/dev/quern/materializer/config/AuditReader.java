package dev.quern.materializer.config;

import dev.quern.model.yaml.Block;
import dev.quern.model.yaml.Durations;
import dev.quern.model.yaml.Keys;
import dev.quern.model.yaml.Scalars;

/** Reads the {@code audit} block of the settings. */
final class AuditReader {
  static final Keys KEYS =
      Keys.of(
          "'audit'", "keep_queries", "max_queries", "keep_events", "max_events", "max_versions");

  private AuditReader() {}

  static AuditConfig read(Block audit) {
    AuditConfig defaults = AuditConfig.DEFAULT;
    return new AuditConfig(
        audit.get("keep_queries", Durations::positive).orElse(defaults.keepQueries()),
        audit.get("max_queries", Scalars::count).orElse(defaults.maxQueries()),
        audit.get("keep_events", Durations::positive).orElse(defaults.keepEvents()),
        audit.get("max_events", Scalars::count).orElse(defaults.maxEvents()),
        audit.get("max_versions", Scalars::count).orElse(defaults.maxVersions()));
  }
}
