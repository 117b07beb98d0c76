package dev.quern.materializer;

import dev.quern.materializer.advisor.overrides.OverrideStore;
import dev.quern.materializer.refresh.RefreshProgress;
import dev.quern.materializer.serving.freshness.AgeLimit;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.rewriter.view.MetricView;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A materialization as an operator sees it.
 *
 * @param bytes with the tables that only its refreshes read
 * @param asOf when its sources were last seen to match it; null until it is built
 * @param failure why the last refresh failed, if it did
 * @param pinned whether an operator keeps the advisor from retiring it
 */
public record MaterializationStatus(
    String name,
    String view,
    Origin origin,
    State state,
    List<String> dimensions,
    List<String> measures,
    long rows,
    long bytes,
    long hits,
    @Nullable Instant asOf,
    @Nullable String failure,
    boolean pinned) {

  /** One that is not pinned. */
  public MaterializationStatus(
      String name,
      String view,
      Origin origin,
      State state,
      List<String> dimensions,
      List<String> measures,
      long rows,
      long bytes,
      long hits,
      @Nullable Instant asOf,
      @Nullable String failure) {
    this(name, view, origin, state, dimensions, measures, rows, bytes, hits, asOf, failure, false);
  }

  /** Where it stands, by the latest check of its sources. */
  public enum State {
    NOT_BUILT,
    REFRESHING,
    FRESH,
    STALE,
    FAILED
  }

  static MaterializationStatus of(
      Materialization materialization,
      long hits,
      RefreshProgress progress,
      SourceMonitor sources,
      OverrideStore controls) {
    Generation built = materialization.generation();
    return new MaterializationStatus(
        materialization.name(),
        materialization.view().name(),
        materialization.origin(),
        state(materialization.view(), built, progress, sources),
        List.copyOf(materialization.rollup().dimensionNames()),
        List.copyOf(materialization.rollup().measureNames()),
        materialization.row().size().rows(),
        materialization.row().footprint().bytes(),
        hits,
        built == null ? null : sources.lastSeenCurrent(built, built.sources().keySet()),
        progress instanceof RefreshProgress.Failed failed ? failed.message() : null,
        controls.isPinned(materialization.key()));
  }

  private static State state(
      MetricView view,
      @Nullable Generation built,
      RefreshProgress progress,
      SourceMonitor sources) {
    if (progress instanceof RefreshProgress.Running) {
      return State.REFRESHING;
    }
    if (progress instanceof RefreshProgress.Failed) {
      return State.FAILED;
    }
    if (built == null) {
      return State.NOT_BUILT;
    }
    boolean aged = !built.isVersioned() && !AgeLimit.admits(view, built.asOf(), sources);
    return aged || sources.hasSeenChangeSince(built) ? State.STALE : State.FRESH;
  }
}
