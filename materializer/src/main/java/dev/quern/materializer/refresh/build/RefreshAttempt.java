package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.model.error.QuernException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt at a refresh: what it has chosen so far, and how it ended. */
public final class RefreshAttempt {
  public @Nullable QuernException failure;
  public RefreshStrategy strategy = RefreshStrategy.FULL;
  public String reason = "its sources could not be checked";
  public List<RefreshRun.Estimate> estimates = List.of();
  public long sourceRowsRead;

  /** The cost model's measure of the run; negative for one that it should not learn from. */
  public long work = -1;

  void choose(RefreshStrategy chosen, String why, long expectedWork) {
    strategy = chosen;
    reason = why;
    work = expectedWork;
  }
}
