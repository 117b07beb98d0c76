package dev.quern.materializer.refresh.runs;

import dev.quern.state.Micros;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.time.Duration;

/** Tracks the time that estimates, builds and refreshes of automatic rollups take in 24 hours. */
public record ComputeBudget(StateDatabase state, Duration limit, Clock clock) {
  private static final Duration WINDOW = Duration.ofDays(1);

  public boolean isSpent() {
    return !covers(Duration.ZERO);
  }

  /** Tells whether some of the budget would be left after work that takes this long. */
  public boolean covers(Duration work) {
    return spent().plus(work).compareTo(limit) < 0;
  }

  /** Returns the time spent in the last 24 hours. */
  public Duration spent() {
    String sum = "SELECT coalesce(sum(duration), 0) FROM compute_spending WHERE spent_at > ?";
    return Micros.toDuration(state.value(sum, Long.class, windowStart()).orElseThrow());
  }

  public void spend(Duration time) {
    state.write(
        db -> {
          db.execute("DELETE FROM compute_spending WHERE spent_at <= ?", windowStart());
          db.execute("INSERT INTO compute_spending VALUES (?, ?)", clock.millis(), Micros.of(time));
        });
  }

  private long windowStart() {
    return clock.instant().minus(WINDOW).toEpochMilli();
  }
}
