package dev.quern.history;

import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A past statement, as the history keeps it. */
public record HistoryEntry(
    long id,
    Instant startedAt,
    String user,
    String sql,
    List<PastRoute> routes,
    Duration duration,
    long rows,
    boolean cached,
    @Nullable String error,
    @Nullable String queryId) {

  /**
   * How one of its aggregations was answered.
   *
   * @param partOf the view that the statement named, if {@code view} is a part of that
   * @param shape an id shared by all that need the same rollup; null if no rollup could serve it
   */
  public record PastRoute(
      String view,
      @Nullable String partOf,
      Route.Kind kind,
      @Nullable String materialization,
      Instant asOf,
      @Nullable String shape,
      List<Rejection> rejected) {}
}
