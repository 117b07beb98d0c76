package dev.quern.materializer.serving.tier;

import dev.quern.state.MaterializationKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Tracks how often each materialization is read. Any thread may count, but only one may read. */
final class ReadFrequency {
  private static final Duration HALF_LIFE = Duration.ofHours(1);

  /** Two reads in quick succession reach this count, and a dashboard stays above it overnight. */
  static final double HOT = 1.5;

  private static final double COLD = 0.01;

  private final Clock clock;
  private final Map<MaterializationKey, LongAdder> fresh = new ConcurrentHashMap<>();
  private final Map<MaterializationKey, Double> faded = new HashMap<>();
  private Instant fadedAt;

  ReadFrequency(Clock clock) {
    this.clock = clock;
    this.fadedAt = clock.instant();
  }

  void count(MaterializationKey key) {
    LongAdder reads = fresh.get(key);
    (reads != null ? reads : fresh.computeIfAbsent(key, any -> new LongAdder())).increment();
  }

  /** Returns the decayed count of reads of each materialization that has not gone cold. */
  Map<MaterializationKey, Double> now() {
    Instant now = clock.instant();
    double kept =
        Math.pow(
            0.5,
            Math.max(0, Duration.between(fadedAt, now).toMillis()) / (double) HALF_LIFE.toMillis());
    fadedAt = now;
    faded.replaceAll((key, reads) -> reads * kept);
    fresh.forEach((key, reads) -> faded.merge(key, (double) reads.sumThenReset(), Double::sum));
    faded.values().removeIf(reads -> reads < COLD);
    fresh.keySet().retainAll(faded.keySet());
    return faded;
  }
}
