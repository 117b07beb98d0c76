package dev.quern.materializer.advisor.decisions;

import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the decision log.
 *
 * @param actual on the entries that begin and end a rollup's life, its usage totals: as they are
 *     now, or as they were when it went
 */
public record Decision(Instant at, Action action, Advice advice, @Nullable Actual actual) {

  /** The first four are the advisor's, and the rest an operator's. */
  public enum Action {
    CREATED,
    RETIRED,
    RECOMMENDED,
    FLAGGED,
    PINNED,
    UNPINNED,
    DROPPED,
    VETOED,
    UNVETOED
  }

  /** The queries that a rollup answered, and the engine time saved before and after its upkeep. */
  public record Actual(long queries, Duration saving, Duration netSaving) {}
}
