package dev.quern.server.project;

import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.config.ConnectionConfig;
import java.time.Duration;

/**
 * How often the catalog is asked about every table, and how long its answers are waited for.
 *
 * @param routineGap between looks while the project is in use
 * @param repairGap between looks that requests ask for, in the hope that a broken view is mended
 * @param startWait of the server's start
 * @param briefWait of a request that can go on with the views as they are
 * @param fullWait of a request that cannot
 * @param editsHoldBack whether any edit holds its view back, so that others need not wait for it
 */
record CatalogPace(
    Duration routineGap,
    Duration repairGap,
    Duration startWait,
    Duration briefWait,
    Duration fullWait,
    boolean editsHoldBack) {
  private static final Duration ENDLESS = Duration.ofDays(365);

  static CatalogPace of(WarehouseConfig warehouse) {
    ConnectionConfig remote = warehouse.connection();
    if (remote == null) {
      return new CatalogPace(
          Duration.ZERO, Duration.ZERO, ENDLESS, Duration.ofMillis(500), ENDLESS, true);
    }
    return new CatalogPace(
        Duration.ofMinutes(1),
        Duration.ofSeconds(2),
        Duration.ofSeconds(3),
        Duration.ofSeconds(1),
        remote.connectTimeout(),
        false);
  }
}
