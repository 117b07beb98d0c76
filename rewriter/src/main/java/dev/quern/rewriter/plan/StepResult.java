package dev.quern.rewriter.plan;

import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MeasureRef;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.view.LookupJoin;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import java.util.ArrayList;
import java.util.List;

/**
 * The result of a step so far. Columns stay expressions for as long as they can, so that any nest
 * of projections and filters over a view reaches its aggregation as one metric query.
 */
sealed interface StepResult {
  List<Expr> columns();

  StepResult withColumns(List<Expr> columns);

  /** Source rows of a view, on which measures can still be evaluated. */
  record OfView(MetricQuery source, List<Expr> columns) implements StepResult {
    MetricView view() {
      return source.view();
    }

    OfView where(List<Expr> conditions) {
      List<Expr> filters = new ArrayList<>(source.filters());
      List<LookupJoin> lookups = new ArrayList<>(source.lookups());
      for (Expr condition : conditions) {
        // WHERE may hold the condition of a join that was written with a comma.
        int last = lookups.size() - 1;
        while (last >= 0 && !lookups.get(last).isReadBy(condition)) {
          last--;
        }
        if (last >= 0
            && lookups.get(last).kind() == Relation.Join.Kind.INNER
            && !condition.contains(Subquery.class)) {
          lookups.set(
              last, lookups.get(last).on(Calls.and(lookups.get(last).condition(), condition)));
        } else {
          filters.add(condition);
        }
      }
      return new OfView(source.withFilters(filters).withLookups(lookups), columns);
    }

    @Override
    public OfView withColumns(List<Expr> others) {
      return new OfView(source, others);
    }
  }

  /**
   * Rows of a relation, with columns over its fields.
   *
   * @param isPreview whether a small limit applies, under which an unevaluated measure reads NULL
   */
  record Computed(Relation relation, List<Expr> columns, boolean isPreview) implements StepResult {
    static Computed of(Relation relation) {
      return new Computed(relation, List.copyOf(relation.fields()), false);
    }

    @Override
    public Computed withColumns(List<Expr> others) {
      return new Computed(relation, others, isPreview);
    }

    Computed withRelation(Relation other) {
      return new Computed(other, columns, isPreview);
    }

    /** Computes each column once in a projection, except measures, which stay unevaluated. */
    Computed materialized() {
      List<Assignment> outputs = new ArrayList<>();
      List<Expr> fields = new ArrayList<>();
      for (Expr column : columns) {
        if (column.contains(MeasureRef.class) || Literal.isNull(column)) {
          fields.add(column);
        } else {
          Assignment output = Assignment.of(Casts.toColumn(column));
          outputs.add(output);
          fields.add(output.field());
        }
      }
      return new Computed(new Relation.Project(relation, outputs), fields, isPreview);
    }

    /** Returns a relation whose fields are exactly the columns. */
    Relation toRelation() {
      return relation.project(
          columns.stream().map(MeasureUse::evaluated).map(Casts::toColumn).toList());
    }
  }
}
