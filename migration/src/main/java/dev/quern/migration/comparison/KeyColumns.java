package dev.quern.migration.comparison;

import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.plan.Plan;
import java.util.HashSet;
import java.util.Set;

/** Tells the columns of a plan that identify its rows from those that aggregate. */
final class KeyColumns {
  private final Plan plan;
  private final Set<Field> aggregated = new HashSet<>();

  KeyColumns(Plan plan) {
    this.plan = plan;
    trace(plan.body());
  }

  boolean isKey(int column) {
    return !aggregated.contains(plan.body().fields().get(column));
  }

  private void trace(Relation step) {
    if (step instanceof Relation.Slot slot) {
      int groups = plan.metricQueries().get(slot.index()).groups().size();
      aggregated.addAll(slot.fields().subList(groups, slot.fields().size()));
    } else if (step instanceof Relation.Project project) {
      trace(project.input());
      project.outputs().stream()
          .filter(output -> aggregates(output.value()))
          .forEach(output -> aggregated.add(output.field()));
    } else if (step instanceof Relation.Aggregation aggregation) {
      aggregated.addAll(Assignment.fields(aggregation.formulas()));
    } else if (step instanceof Relation.SetOperation operation) {
      for (Relation input : operation.inputs()) {
        trace(input);
        for (int i = 0; i < input.fields().size(); i++) {
          if (aggregated.contains(input.fields().get(i))) {
            aggregated.add(operation.fields().get(i));
          }
        }
      }
    } else if (step instanceof Relation.Join join) {
      trace(join.left());
      trace(join.right());
    } else if (step instanceof Relation.Unary unary) {
      trace(unary.input());
    }
  }

  private boolean aggregates(Expr value) {
    return value.anyMatch(
        part ->
            part instanceof Window
                || part instanceof Subquery
                || (part instanceof Field field && aggregated.contains(field)));
  }
}
