package dev.quern.materializer.refresh;

import static java.util.stream.Collectors.toSet;

import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.rewriter.measure.DeclaredRollups;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.MaterializationKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What edited definitions would do to a materialization.
 *
 * @param estimateMs how long its last full build took, or else the longest of its view's; null if
 *     there was none
 * @param bytes what it takes up now
 */
public record Rebuild(
    String view,
    String materialization,
    Origin origin,
    Action action,
    @Nullable Long estimateMs,
    long bytes) {
  /** A new one is built, and one whose contents would mean something else is rebuilt. */
  public enum Action {
    BUILD,
    REBUILD,
    DROP
  }

  /**
   * Predicts the changes, deciding as {@link Inventory#serve} would.
   *
   * @param runs newest first
   */
  public static List<Rebuild> foresee(
      List<Materialization> present, Views next, List<RefreshRun> runs) {
    List<Rebuild> all = new ArrayList<>();
    for (Materialization each : present) {
      String view = each.view().name();
      Optional<Rollup> successor = next.star(view).flatMap(edited -> successor(each, edited));
      long bytes = each.row().footprint().bytes();
      String fingerprint = each.rollup().fingerprint();
      if (successor.isEmpty() && !next.isBrokenStar(view)) {
        all.add(new Rebuild(view, each.name(), each.origin(), Action.DROP, null, bytes));
      } else if (successor.isPresent() && !successor.get().fingerprint().equals(fingerprint)) {
        Long estimate = estimate(view, each.name(), runs);
        all.add(new Rebuild(view, each.name(), each.origin(), Action.REBUILD, estimate, bytes));
      }
    }
    Set<MaterializationKey> known = present.stream().map(Materialization::key).collect(toSet());
    for (MetricView view : next.stars()) {
      for (String name : DeclaredRollups.of(view).keySet()) {
        if (!known.contains(new MaterializationKey(view.name(), name))) {
          Long estimate = estimate(view.name(), name, runs);
          all.add(new Rebuild(view.name(), name, Origin.DECLARED, Action.BUILD, estimate, 0));
        }
      }
    }
    return all;
  }

  private static Optional<Rollup> successor(Materialization present, MetricView edited) {
    return present.origin() == Origin.DECLARED
        ? Optional.ofNullable(DeclaredRollups.of(edited).get(present.name()))
        : Rollup.of(edited, present.rollup().spec())
            .filter(rollup -> edited.definition().materialization().auto());
  }

  private static @Nullable Long estimate(String view, String name, List<RefreshRun> runs) {
    Map<String, Long> lastBuilds = new HashMap<>();
    runs.stream()
        .filter(run -> run.view().equalsIgnoreCase(view))
        .filter(run -> run.strategy() == RefreshStrategy.FULL && run.failure() == null)
        .forEach(run -> lastBuilds.putIfAbsent(run.materialization(), run.duration().toMillis()));
    return lastBuilds.isEmpty()
        ? null
        : lastBuilds.getOrDefault(name, Collections.max(lastBuilds.values()));
  }
}
