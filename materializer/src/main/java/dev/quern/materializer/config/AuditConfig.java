package dev.quern.materializer.config;

import java.time.Duration;

/**
 * How much of the past is kept.
 *
 * @param keepQueries bounds the query history, as does {@code maxQueries}
 * @param maxEvents for each other kind of entry
 * @param maxVersions for each view
 */
public record AuditConfig(
    Duration keepQueries, int maxQueries, Duration keepEvents, int maxEvents, int maxVersions) {
  public static final AuditConfig DEFAULT =
      new AuditConfig(Duration.ofDays(30), 100_000, Duration.ofDays(365), 50_000, 1_000);
}
