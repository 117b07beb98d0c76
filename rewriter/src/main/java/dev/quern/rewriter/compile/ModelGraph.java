package dev.quern.rewriter.compile;

import dev.quern.rewriter.algebra.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The steps that lead from many rows of one dataset to one row of another, and their paths. */
final class ModelGraph {
  private final Map<ModelDataset, List<Step>> steps = new HashMap<>();

  /** A relationship, crossed in one direction. Its keys are over each side's own source. */
  record Step(String name, ModelDataset from, ModelDataset to, List<Key> keys) {}

  /** Two values that must be equal. */
  record Key(Expr from, Expr to) {}

  /**
   * The way to a dataset.
   *
   * @param other a second path, if there is one
   */
  record Route(List<Step> path, Optional<List<Step>> other) {}

  /** Adds a step, unless it is one that another relationship has stated already. */
  void add(Step step) {
    List<Step> known = steps.computeIfAbsent(step.from(), from -> new ArrayList<>());
    if (known.stream()
        .noneMatch(
            other ->
                other.to().equals(step.to())
                    && Set.copyOf(other.keys()).equals(Set.copyOf(step.keys())))) {
      known.add(step);
    }
  }

  /**
   * Returns the routes to all other datasets that one reaches, the nearest first. A path is the
   * only one unless some step of it can be avoided, so paths, which can be countless, are never
   * listed.
   */
  Map<ModelDataset, Route> routesFrom(ModelDataset home) {
    Map<ModelDataset, Route> routes = new LinkedHashMap<>();
    Map<ModelDataset, Step> avoidable = new HashMap<>();
    Map<ModelDataset, Step> arrivals = search(home, null, null);
    arrivals.forEach(
        (dataset, last) -> {
          Step avoided = avoidable.getOrDefault(last.from(), last);
          Map<ModelDataset, Step> detour = search(home, avoided, dataset);
          Optional<List<Step>> other = Optional.empty();
          if (detour.containsKey(dataset)) {
            avoidable.put(dataset, avoided);
            other = Optional.of(path(detour, dataset));
          }
          routes.put(dataset, new Route(path(arrivals, dataset), other));
        });
    return routes;
  }

  /** Searches breadth first, and returns the step by which each dataset was reached. */
  private Map<ModelDataset, Step> search(
      ModelDataset home, @Nullable Step avoided, @Nullable ModelDataset goal) {
    Map<ModelDataset, Step> arrivals = new LinkedHashMap<>();
    Deque<ModelDataset> pending = new ArrayDeque<>(List.of(home));
    while (!pending.isEmpty() && !arrivals.containsKey(goal)) {
      for (Step step : steps.getOrDefault(pending.remove(), List.of())) {
        if (!step.to().equals(home) && !arrivals.containsKey(step.to()) && !step.equals(avoided)) {
          arrivals.put(step.to(), step);
          pending.add(step.to());
        }
      }
    }
    return arrivals;
  }

  private static List<Step> path(Map<ModelDataset, Step> arrivals, ModelDataset goal) {
    Deque<Step> path = new ArrayDeque<>();
    for (Step step = arrivals.get(goal); step != null; step = arrivals.get(step.from())) {
      path.addFirst(step);
    }
    return List.copyOf(path);
  }
}
