package dev.quern.materializer.serving.freshness;

import dev.quern.warehouse.Snapshot;
import java.time.Instant;

/** A snapshot, and when the check that took it began. */
public record Observation(Snapshot snapshot, Instant began) {
  /** Returns an instant such that the snapshot holds every change that was committed before it. */
  public Instant asOf() {
    return snapshot.completeUpTo().filter(began::isAfter).orElse(began);
  }
}
