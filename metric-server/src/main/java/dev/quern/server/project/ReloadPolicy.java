package dev.quern.server.project;

import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.config.ConnectionConfig;
import java.time.Duration;

/**
 * How often table schemas are checked, and how long callers wait for a load.
 *
 * @param routineInterval the time between checks while the project is in use
 * @param repairInterval the time between checks that requests trigger while a view is broken
 * @param startWait how long the server's start waits
 * @param briefWait how long a request waits if it can go on with the views as they are
 * @param fullWait how long a request waits if it cannot
 * @param holdsBackAllEdits whether every edited view stops answering until it has loaded, so that
 *     requests for other views need not wait
 */
record ReloadPolicy(
    Duration routineInterval,
    Duration repairInterval,
    Duration startWait,
    Duration briefWait,
    Duration fullWait,
    boolean holdsBackAllEdits) {
  private static final Duration ENDLESS = Duration.ofDays(365);

  static ReloadPolicy of(WarehouseConfig warehouse) {
    ConnectionConfig remote = warehouse.connection();
    if (remote == null) {
      return new ReloadPolicy(
          Duration.ZERO, Duration.ZERO, ENDLESS, Duration.ofMillis(500), ENDLESS, true);
    }
    return new ReloadPolicy(
        Duration.ofMinutes(1),
        Duration.ofSeconds(2),
        Duration.ofSeconds(3),
        Duration.ofSeconds(1),
        remote.connectTimeout(),
        false);
  }
}
