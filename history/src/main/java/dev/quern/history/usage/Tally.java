package dev.quern.history.usage;

import dev.quern.warehouse.Cost;
import java.time.Duration;

/**
 * Sums for one account and purpose. Upkeep has only a cost.
 *
 * @param time from request to answer
 * @param saving engine time that the base route would have taken, less what was taken
 * @param cacheSaving the part of the saving that comes from cached answers
 */
public record Tally(
    Counts counts, Duration time, Cost cost, Duration saving, Duration cacheSaving) {
  public static final Tally NONE = of(Cost.NONE);

  /** Statements that were answered: in all, by a materialization, and from the result cache. */
  public record Counts(long queries, long routed, long cached) {
    public static final Counts NONE = new Counts(0, 0, 0);

    Counts plus(Counts other) {
      return new Counts(queries + other.queries, routed + other.routed, cached + other.cached);
    }
  }

  public static Tally of(Cost cost) {
    return new Tally(Counts.NONE, Duration.ZERO, cost, Duration.ZERO, Duration.ZERO);
  }

  public Tally plus(Tally other) {
    return new Tally(
        counts.plus(other.counts),
        time.plus(other.time),
        cost.plus(other.cost),
        saving.plus(other.saving),
        cacheSaving.plus(other.cacheSaving));
  }

  /** Returns one of {@code shares} equal shares. The counts are not divided. */
  public Tally sharedBy(int shares) {
    return new Tally(
        counts,
        Cost.share(time, shares),
        cost.sharedBy(shares),
        Cost.share(saving, shares),
        Cost.share(cacheSaving, shares));
  }

  public Tally withCounts(Counts others) {
    return new Tally(others, time, cost, saving, cacheSaving);
  }

  public Tally withoutCosts() {
    return new Tally(counts, time, Cost.NONE, Duration.ZERO, Duration.ZERO);
  }
}
