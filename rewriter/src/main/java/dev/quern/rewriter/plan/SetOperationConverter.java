package dev.quern.rewriter.plan;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.SqlEnvironment;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;

/** Converts UNION, INTERSECT and EXCEPT, and casts their inputs to common types. */
final class SetOperationConverter {
  private SetOperationConverter() {}

  /** Flattens a tree of unions, so that all of its inputs are cast to one type. */
  static List<RelNode> inputsOf(SetOp operation) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : operation.getInputs()) {
      boolean isSameUnion =
          operation instanceof Union && input instanceof Union inner && inner.all == operation.all;
      inputs.addAll(isSameUnion ? inputsOf((SetOp) input) : List.of(input));
    }
    return inputs;
  }

  static StepResult combine(
      SetOp operation, List<StepResult.Computed> inputs, SqlEnvironment environment) {
    String name = operation.kind.name();
    List<List<Expr>> byColumn = new ArrayList<>();
    for (int i = 0; i < operation.getRowType().getFieldCount(); i++) {
      int column = i;
      byColumn.add(
          Casts.unify(
              name, inputs.stream().map(rows -> rows.columns().get(column)).toList(), environment));
    }
    List<Relation> typed = new ArrayList<>();
    for (StepResult.Computed input : inputs) {
      int index = typed.size();
      typed.add(
          input.withColumns(byColumn.stream().map(all -> all.get(index)).toList()).toRelation());
    }
    return StepResult.Computed.of(
        Relation.SetOperation.of(
            Relation.SetOperation.Kind.valueOf(operation.all ? name + "_ALL" : name), typed));
  }
}
