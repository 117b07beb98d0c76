package dev.quern.rewriter.plan;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MeasureRef;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.view.LookupJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Converts a join. If it keeps or drops a view's rows whole, it becomes a lookup on the view. */
record JoinConverter(
    MetricQueries metricQueries, Relation.Join.Kind kind, Function<List<Expr>, Expr> condition) {
  StepResult join(StepResult left, StepResult right) {
    if (left instanceof StepResult.OfView view && canBeLookedUp(right, Relation.Join.Kind.LEFT)) {
      StepResult.Computed other = computed(right);
      return withLookup(view, other, columns(view, other));
    }
    if (right instanceof StepResult.OfView view && canBeLookedUp(left, Relation.Join.Kind.RIGHT)) {
      StepResult.Computed other = computed(left);
      return withLookup(view, other, columns(other, view));
    }
    StepResult.Computed first = computed(left);
    StepResult.Computed second = computed(right);
    List<Expr> columns = columns(first, second);
    return new StepResult.Computed(
        new Relation.Join(kind, first.relation(), second.relation(), condition.apply(columns)),
        columns,
        false);
  }

  /** The other side must hold no measure, which would be mistaken for one of the view's. */
  private boolean canBeLookedUp(StepResult other, Relation.Join.Kind keepingTheView) {
    return (kind == Relation.Join.Kind.INNER || kind == keepingTheView)
        && other.columns().stream().noneMatch(column -> column.contains(MeasureRef.class));
  }

  private StepResult withLookup(
      StepResult.OfView view, StepResult.Computed other, List<Expr> columns) {
    Relation.Join.Kind lookup = kind == Relation.Join.Kind.INNER ? kind : Relation.Join.Kind.LEFT;
    List<LookupJoin> lookups = new ArrayList<>(view.source().lookups());
    lookups.add(new LookupJoin(lookup, other.relation(), condition.apply(columns)));
    return new StepResult.OfView(view.source().withLookups(lookups), columns);
  }

  private StepResult.Computed computed(StepResult rows) {
    return metricQueries.compute(rows).materialized();
  }

  private static List<Expr> columns(StepResult left, StepResult right) {
    return MoreLists.concat(left.columns(), right.columns());
  }
}
