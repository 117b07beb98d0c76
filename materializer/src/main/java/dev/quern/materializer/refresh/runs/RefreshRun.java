package dev.quern.materializer.refresh.runs;

import dev.quern.model.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One refresh of one materialization.
 *
 * @param sourceRowsRead rows of the view's {@code source}; those of joined tables are not counted
 * @param estimates of the strategies that could be chosen between, the better first
 * @param failure why nothing was published, if so
 */
public record RefreshRun(
    String view,
    String materialization,
    Instant startedAt,
    RefreshStrategy strategy,
    String reason,
    Duration duration,
    long sourceRowsRead,
    List<Estimate> estimates,
    @Nullable Failure failure) {

  /** What went wrong, in words fit for the user. */
  public record Failure(ErrorCode code, String message) {}

  /** How long a strategy was expected to take. */
  public record Estimate(RefreshStrategy strategy, Duration duration) {}

  public RefreshRun failedBy(Failure cause) {
    return new RefreshRun(
        view,
        materialization,
        startedAt,
        strategy,
        reason,
        duration,
        sourceRowsRead,
        estimates,
        cause);
  }
}
