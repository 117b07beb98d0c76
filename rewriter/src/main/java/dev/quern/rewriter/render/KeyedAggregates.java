package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.function.Calls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rewrites the aggregates that count each key once, which SQL lacks, by numbering their rows. */
final class KeyedAggregates {
  private KeyedAggregates() {}

  static Relation.Aggregation expand(Relation.Aggregation step) {
    List<Aggregate> keyed =
        Expr.findIn(Assignment.values(step.formulas()), Aggregate.class).stream()
            .filter(Aggregate::isKeyed)
            .toList();
    if (keyed.isEmpty()) {
      return step;
    }
    List<Field> groups = Assignment.fields(step.groups());
    Map<Window, Assignment> numbers = new LinkedHashMap<>();
    Map<Expr, Expr> expanded = new HashMap<>();
    for (Aggregate aggregate : keyed) {
      Expr once = aggregate.keyCondition().orElseThrow();
      List<Expr> others =
          aggregate.conditions().stream().filter(each -> !each.equals(once)).toList();
      List<Expr> partition = new ArrayList<>(groups);
      partition.addAll(once.children());
      if (!others.isEmpty()) {
        partition.add(Calls.and(others));
      }
      Window number =
          new Window(
              Aggregate.of(AggregateFunction.ROW_NUMBER, DataType.BIGINT),
              partition,
              List.of(),
              null);
      Expr isFirst =
          Calls.equal(numbers.computeIfAbsent(number, Assignment::of).field(), Literal.bigint(1));
      expanded.put(aggregate, aggregate.withConditions(others).where(List.of(isFirst)));
    }
    return new Relation.Aggregation(
        step.input().extend(step.groups()).extend(List.copyOf(numbers.values())),
        Assignment.keeping(groups),
        step.formulas().stream()
            .map(each -> new Assignment(each.field(), each.value().replace(expanded::get)))
            .toList());
  }
}
