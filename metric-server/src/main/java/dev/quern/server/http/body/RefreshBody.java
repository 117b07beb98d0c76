package dev.quern.server.http.body;

import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One refresh of one materialization. */
public record RefreshBody(
    String view,
    String materialization,
    Instant startedAt,
    RefreshStrategy strategy,
    String reason,
    BigDecimal durationMs,
    long sourceRowsRead,
    List<Candidate> estimates,
    @Nullable String failure) {

  /** A strategy that could have been chosen, and what it was expected to take. */
  public record Candidate(RefreshStrategy strategy, BigDecimal durationMs) {}

  public static RefreshBody of(RefreshRun run) {
    RefreshRun.Failure failure = run.failure();
    return new RefreshBody(
        run.view(),
        run.materialization(),
        run.startedAt(),
        run.strategy(),
        run.reason(),
        Millis.of(run.duration()),
        run.sourceRowsRead(),
        run.estimates().stream()
            .map(each -> new Candidate(each.strategy(), Millis.of(each.duration())))
            .toList(),
        failure == null ? null : failure.message());
  }
}
