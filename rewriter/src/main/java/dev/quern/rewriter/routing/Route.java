package dev.quern.rewriter.routing;

import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.rollup.Match;
import dev.quern.rewriter.view.MetricQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one aggregation is answered from, and the relation that answers it. */
public record Route(
    MetricQuery query,
    Kind kind,
    @Nullable Candidate candidate,
    List<Rejection> rejected,
    Relation relation) {
  /** The kinds of route. The names are part of the API. */
  public enum Kind {
    /** Each row of the answer is one stored row. */
    EXACT,
    /** Stored rows are merged. */
    ROLLUP,
    /** Stored source rows are aggregated. */
    UNAGGREGATED,
    /** Stored rows are merged with the source rows that have changed since. */
    HYBRID,
    BASE
  }

  /** Returns this route with a rejected candidate serving after all, patched with the changes. */
  public Route asHybrid(Candidate patched, Match.Found answer) {
    List<Rejection> others =
        rejected.stream().filter(each -> !each.materialization().equals(patched.name())).toList();
    return new Route(query, Kind.HYBRID, patched, others, answer.relation());
  }
}
