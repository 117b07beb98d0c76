package dev.quern.history;

import dev.quern.rewriter.rollup.RollupSpec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The demand for queries of one view whose smallest possible rollup is {@code shape}.
 *
 * @param view in lower case
 * @param id the same for equal shapes
 * @param servedBy the materialization that last answered it
 * @param baseTime what it takes on the source when nothing disturbs it, if it has run there
 */
public record Demand(
    String view,
    String id,
    RollupSpec shape,
    long queries,
    DecayingCount count,
    @Nullable String servedBy,
    @Nullable Duration baseTime) {

  /** A shape is forgotten if nobody asks for it for this long: a week, and half a day's grace. */
  public static final Duration MEMORY = Duration.ofHours(180);

  /** A query that failed after this long most likely ran out of time, and so wants a rollup. */
  public static final Duration LONG_ATTEMPT = Duration.ofSeconds(10);

  /** A slow run raises the time by at most this factor, since runs are often disturbed. */
  private static final double LARGEST_RISE = 1.25;

  Demand plus(Demand later) {
    return new Demand(
        view,
        id,
        shape,
        queries + later.queries,
        count.plus(later.count),
        later.servedBy == null ? servedBy : later.servedBy,
        baseTimeAfter(later.baseTime));
  }

  private @Nullable Duration baseTimeAfter(@Nullable Duration latest) {
    if (baseTime == null || latest == null) {
      return baseTime == null ? latest : baseTime;
    }
    return Duration.ofNanos(
        Math.min(latest.toNanos(), (long) (LARGEST_RISE * baseTime.toNanos()) + 1_000_000));
  }
}
