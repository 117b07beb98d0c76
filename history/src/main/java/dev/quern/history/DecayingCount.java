package dev.quern.history;

import java.time.Duration;
import java.time.Instant;

/**
 * A count of events that fades at two speeds. The slow one remembers a weekly report, and the fast
 * one lets a new interest outweigh an old one within minutes.
 */
public record DecayingCount(double lasting, double recent, Instant asOf) {
  public static final DecayingCount NONE = new DecayingCount(0, 0, Instant.EPOCH);

  private static final Duration LASTING_HALF_LIFE = Duration.ofDays(2);
  private static final Duration RECENT_HALF_LIFE = Duration.ofHours(1);

  public static DecayingCount one(Instant when) {
    return new DecayingCount(1, 1, when);
  }

  public DecayingCount plus(DecayingCount other) {
    DecayingCount mine = at(other.asOf);
    DecayingCount theirs = other.at(asOf);
    return new DecayingCount(mine.lasting + theirs.lasting, mine.recent + theirs.recent, mine.asOf);
  }

  /** Returns the daily rate to expect. A burst raises it, but it never falls below the long run. */
  public double perDay(Instant now) {
    DecayingCount faded = at(now);
    double longRun = rate(faded.lasting, LASTING_HALF_LIFE);
    return Math.max(longRun, (longRun + rate(faded.recent, RECENT_HALF_LIFE)) / 2);
  }

  private DecayingCount at(Instant later) {
    if (!later.isAfter(asOf)) {
      return this;
    }
    double millis = (double) (later.toEpochMilli() - asOf.toEpochMilli());
    return new DecayingCount(
        lasting * Math.pow(0.5, millis / LASTING_HALF_LIFE.toMillis()),
        recent * Math.pow(0.5, millis / RECENT_HALF_LIFE.toMillis()),
        later);
  }

  private static double rate(double count, Duration halfLife) {
    return count * Math.log(2) * Duration.ofDays(1).toMillis() / halfLife.toMillis();
  }
}
