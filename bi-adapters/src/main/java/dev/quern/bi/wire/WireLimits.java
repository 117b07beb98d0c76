package dev.quern.bi.wire;

import java.time.Duration;

/**
 * What clients of the PostgreSQL protocol may ask of the server.
 *
 * @param stall how long a client may leave a result unread before it is dropped
 */
public record WireLimits(int connections, int messageBytes, Duration stall) {
  public static final WireLimits DEFAULT = new WireLimits(500, 8 << 20, Duration.ofMinutes(5));
}
