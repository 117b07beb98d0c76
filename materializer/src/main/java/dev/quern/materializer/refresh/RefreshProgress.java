package dev.quern.materializer.refresh;

import java.time.Duration;
import java.time.Instant;

/** Whether a materialization is being refreshed, or has failed to be. */
public sealed interface RefreshProgress {
  /** Whether background work may start a refresh now. */
  default boolean allowsStart(Instant now) {
    return this instanceof Idle;
  }

  /** The last refresh, if there was one, went well. */
  record Idle() implements RefreshProgress {}

  /** A refresh is under way. */
  record Running() implements RefreshProgress {}

  /** The last {@code times} refreshes failed. The wait before the next doubles each time. */
  record Failed(String message, int times, Instant at) implements RefreshProgress {
    private static final Duration FIRST_WAIT = Duration.ofSeconds(5);
    private static final int MOST_DOUBLINGS = 6;

    @Override
    public boolean allowsStart(Instant now) {
      Duration wait = FIRST_WAIT.multipliedBy(1L << Math.min(times - 1, MOST_DOUBLINGS));
      return !now.isBefore(at.plus(wait));
    }
  }
}
