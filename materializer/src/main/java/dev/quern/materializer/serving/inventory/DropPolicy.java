package dev.quern.materializer.serving.inventory;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Says when a table that this server no longer needs may be dropped.
 *
 * @param allowed whether this server is the one that drops tables
 * @param grace for the queries of other servers that may still read it
 */
public record DropPolicy(BooleanSupplier allowed, Duration grace) {
  public static final DropPolicy AT_ONCE = new DropPolicy(() -> true, Duration.ZERO);
}
