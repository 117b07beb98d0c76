package dev.quern.rewriter.routing;

import dev.quern.rewriter.rollup.DecomposedQuery;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.view.MetricQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Chooses routes. It is a pure function, so the advisor can apply it to imagined rollups. */
public final class Router {
  private static final Comparator<Candidate> CHEAPEST_FIRST =
      Comparator.comparing((Candidate candidate) -> !candidate.rollup().spec().isAggregated())
          .thenComparingLong(Candidate::rows)
          .thenComparing(Candidate::name);

  private Router() {}

  /**
   * Returns the cheapest route, with a reason for every other candidate.
   *
   * @param unusable why a candidate cannot be read now; asked only of those that match
   */
  public static Route route(
      MetricQuery query,
      List<Candidate> candidates,
      BiFunction<Candidate, Match.Found, Optional<Rejection>> unusable) {
    List<Rejection> rejected = new ArrayList<>();
    Candidate chosen = null;
    Match.Found answer = null;
    List<Candidate> ofSameRows =
        candidates.stream()
            .filter(each -> each.rollup().isOver(query.view().dataset()))
            .sorted(CHEAPEST_FIRST)
            .toList();
    for (Candidate candidate : ofSameRows) {
      Match match = candidate.rollup().read(query, candidate.qualifiedTable());
      if (!(match instanceof Match.Found found)) {
        rejected.add(Rejection.ofMismatch(candidate, query, match));
      } else if (chosen != null) {
        rejected.add(Rejection.costlier(candidate, chosen));
      } else {
        Optional<Rejection> rejection = unusable.apply(candidate, found);
        rejection.ifPresent(rejected::add);
        if (rejection.isEmpty()) {
          chosen = candidate;
          answer = found;
        }
      }
    }
    if (query.view().isRestricted()) {
      rejected.replaceAll(Rejection::withoutDetail);
    }
    return chosen == null || answer == null
        ? new Route(query, Route.Kind.BASE, null, rejected, new DecomposedQuery(query).overSource())
        : new Route(query, kind(chosen, answer), chosen, rejected, answer.relation());
  }

  public static boolean serves(Rollup rollup, MetricQuery query) {
    return rollup.read(query, "") instanceof Match.Found;
  }

  /** Returns whether it serves every query of a shape. */
  public static boolean serves(Rollup rollup, RollupSpec shape) {
    return serves(rollup, shape.asQuery(rollup.view()));
  }

  private static Route.Kind kind(Candidate candidate, Match.Found answer) {
    if (!candidate.rollup().spec().isAggregated()) {
      return Route.Kind.UNAGGREGATED;
    }
    return answer.exact() ? Route.Kind.EXACT : Route.Kind.ROLLUP;
  }
}
