package dev.quern.rewriter.view;

import com.google.common.collect.Lists;
import dev.quern.model.table.Column;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.algebra.Subquery;
import dev.quern.rewriter.algebra.Window;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the columns of a source's query whose values a parameter may change. Choosing rows changes
 * none.
 */
final class ParameterFlow {
  private final Set<Field> changed = new HashSet<>();

  private ParameterFlow() {}

  static boolean reaches(ViewSource source, String column) {
    if (!(source instanceof ViewSource.Query query) || !query.readsParameter()) {
      return false;
    }
    ParameterFlow flow = new ParameterFlow();
    Lists.reverse(Relations.steps(query.relation()).toList()).forEach(flow::follow);
    int index = query.columns().stream().map(Column::name).toList().indexOf(column);
    return flow.changed.contains(query.relation().field(index));
  }

  private void follow(Relation step) {
    if (step instanceof Relation.Project project) {
      follow(project.outputs());
    } else if (step instanceof Relation.Aggregation aggregation) {
      follow(MoreLists.concat(aggregation.groups(), aggregation.formulas()));
    } else if (step instanceof Relation.Join join && join.kind() != Relation.Join.Kind.INNER) {
      // The rows that a parameter removes from a side turn that side's columns to NULL.
      if (Relations.readsParameter(join)) {
        changed.addAll((join.kind() == Relation.Join.Kind.LEFT ? join.right() : join).fields());
      }
    } else if (step instanceof Relation.SetOperation operation) {
      for (int i = 0; i < operation.fields().size(); i++) {
        for (Relation input : operation.inputs()) {
          if (changed.contains(input.field(i))) {
            changed.add(operation.field(i));
          }
        }
      }
    }
  }

  private void follow(List<Assignment> outputs) {
    outputs.stream()
        .filter(output -> isChanged(output.value()))
        .forEach(output -> changed.add(output.field()));
  }

  /** What is computed over several rows depends on which rows there are. */
  private boolean isChanged(Expr value) {
    return value.readsParameter()
        || value.anyMatch(
            part ->
                part instanceof Aggregate
                    || part instanceof Window
                    || part instanceof Subquery
                    || (part instanceof Field field && changed.contains(field)));
  }
}
