package dev.quern.materializer.refresh.build;

import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.StoredTable;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.routing.Router;
import dev.quern.state.MaterializationKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Builds a rollup from a finer one that is up to date, so that a change is read only once. */
public record FinerRollups(Inventory inventory, RefreshLog log) {
  private static final long ALWAYS_CHEAP_ROWS = 50_000;
  private static final int MAX_SHARE_OF_SOURCE = 50;

  /** Orders a view's materializations, each after those that it could be built from. */
  public static List<Materialization> finestFirst(List<Materialization> all) {
    Map<MaterializationKey, Long> served = new HashMap<>();
    for (Materialization one : all) {
      served.put(
          one.key(),
          all.stream().filter(other -> Router.serves(one.rollup(), other.rollup().spec())).count());
    }
    return all.stream()
        .sorted(Comparator.comparingLong(one -> -served.getOrDefault(one.key(), 0L)))
        .toList();
  }

  /**
   * Adds a run for each that is due, to start after those of the rollups it could be built from.
   */
  public static <T> void queue(
      List<Materialization> ofOneView,
      Predicate<Materialization> isDue,
      Map<MaterializationKey, CompletableFuture<T>> runs,
      Function<Materialization, T> refresh,
      Executor workers) {
    List<Materialization> order = finestFirst(ofOneView);
    for (Materialization next : order.stream().filter(isDue).toList()) {
      CompletableFuture<?>[] finer =
          order.stream()
              .takeWhile(other -> !other.key().equals(next.key()))
              .filter(other -> Router.serves(other.rollup(), next.rollup().spec()))
              .flatMap(other -> Stream.ofNullable(runs.get(other.key())))
              .toArray(CompletableFuture<?>[]::new);
      runs.put(
          next.key(),
          CompletableFuture.allOf(finer).thenApplyAsync(done -> refresh.apply(next), workers));
    }
  }

  Optional<BuildResult> derive(BuildContext context, RefreshRequest request) {
    long cheap = Math.max(ALWAYS_CHEAP_ROWS, context.fact().size().rows() / MAX_SHARE_OF_SOURCE);
    return finestFirst(inventory.of(context.rollup.view())).stream()
        .takeWhile(other -> !other.key().equals(context.materialization.key()))
        .filter(other -> other.view().equals(context.rollup.view()))
        .filter(other -> other.row().size().rows() <= cheap)
        .sorted(Comparator.comparingLong(other -> other.row().size().rows()))
        .flatMap(other -> derive(context, other, request).stream())
        .findFirst();
  }

  private Optional<BuildResult> derive(
      BuildContext context, Materialization finer, RefreshRequest request) {
    Generation built = finer.generation();
    if (built == null || !isAtPinnedVersions(built, context)) {
      return Optional.empty();
    }
    Optional<Relation> rows =
        context.rollup.buildFrom(finer.rollup(), context.qualify(built.contents()));
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    context.hold(built);
    StoredTable contents = context.writeContents(rows.get());
    Relation finerRows = finer.rollup().stored(context.qualify(built.contents()));
    context.reconcile(contents, finer.rollup().sourceRowsOf(finerRows));
    boolean fromScratch =
        request == RefreshRequest.FULL || context.materialization.generation() == null;
    RefreshStrategy strategy =
        fromScratch ? RefreshStrategy.FULL : log.lastChange(finer).orElse(RefreshStrategy.FULL);
    String reason =
        "computed from '" + finer.name() + "', which is up to date, without reading the source";
    return Optional.of(new BuildResult(strategy, reason, contents, Map.of(), 0));
  }

  private static boolean isAtPinnedVersions(Generation built, BuildContext context) {
    return built.sources().keySet().containsAll(context.rollup.tables())
        && context.sources.snapshots(context.rollup.tables()).stream().allMatch(built::reflects);
  }
}
