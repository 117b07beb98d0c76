package dev.quern.rewriter.incremental;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.rollup.RollupSpec;
import java.util.ArrayList;
import java.util.List;

/**
 * Merges signed contributions into a rollup. Counts and exact sums are simply subtracted. A group
 * needs repair if its extreme was removed, or if any row was removed from an inexact value.
 */
final class Retraction {
  private final RollupSpec spec;
  private final Relation rows;
  private final Field sign;
  private final Expr isPositive;

  /** {@code rows} have the rollup's columns and a sign. The stored rows count as positive. */
  Retraction(RollupSpec spec, Relation rows) {
    this.spec = spec;
    this.rows = rows;
    this.sign = rows.lastField();
    this.isPositive = Calls.isPositive(sign);
  }

  static boolean subtracts(Aggregate component) {
    return (component.function() == AggregateFunction.COUNT
            || component.function() == AggregateFunction.SUM)
        && !component.distinct()
        && component.type().isExactNumber();
  }

  /**
   * Returns rows that merge, like stored rows, into the new contents of each group that needs no
   * repair. In negative rows, what can be subtracted is negated and the rest is NULL.
   */
  Relation netted() {
    List<Expr> columns = new ArrayList<>(grain());
    for (Aggregate component : spec.components()) {
      Field value = field(component);
      Expr ifNegative =
          subtracts(component)
              ? Calls.cast(Arithmetic.subtract(Literal.of(0), value), value.type())
              : Literal.nullOf(value.type());
      columns.add(Calls.of(Builtin.CASE, value.type(), isPositive, value, ifNegative));
    }
    return rows.project(columns);
  }

  /** Returns the grain of the groups that {@link #netted} gets wrong, except emptied ones. */
  Relation needingRepair() {
    List<Expr> reasons = new ArrayList<>();
    spec.components().stream()
        .filter(component -> component.function() != AggregateFunction.COUNT)
        .forEach(component -> reasons.add(needsRepair(component)));
    Expr isDirty = Calls.and(Calls.isPositive(net(Aggregate.ROW_COUNT)), Calls.or(reasons));
    Relation groups = rows.aggregate(grain(), List.of(isDirty));
    return groups.filter(groups.field(spec.grain().size()));
  }

  private Expr needsRepair(Aggregate component) {
    Field value = field(component);
    List<Expr> negative = List.of(Calls.isNegative(sign));
    if (component.function() == AggregateFunction.MIN
        || component.function() == AggregateFunction.MAX) {
      // A new row that reaches the removed extreme restores it.
      Aggregate extreme = Aggregate.of(component.function(), value.type(), value);
      Expr removed = extreme.where(negative);
      Expr added = extreme.where(List.of(Calls.equal(sign, Literal.of(1))));
      Builtin beyond =
          component.function() == AggregateFunction.MAX
              ? Builtin.GREATER_OR_EQUAL
              : Builtin.LESS_OR_EQUAL;
      Expr isRestored =
          Calls.test(Builtin.NOT_DISTINCT, Calls.test(beyond, added, removed), Literal.TRUE);
      return Calls.and(
          Calls.test(beyond, removed, extreme.where(List.of(isPositive))), Calls.not(isRestored));
    }
    if (!subtracts(component)) {
      return Calls.isPositive(Aggregate.ROW_COUNT.where(negative));
    }
    // A sum of no values is NULL, and only a count could tell it from a sum that is zero.
    Expr anyRemoved = Calls.isPositive(AggregateFunctions.count(value).where(negative));
    return Calls.and(anyRemoved, Calls.equal(net(component), Literal.of(0)));
  }

  private Expr net(Aggregate component) {
    Aggregate sum = AggregateFunctions.sum(field(component));
    Expr removed = sum.where(List.of(Calls.isNegative(sign)));
    return Arithmetic.subtract(
        sum.where(List.of(isPositive)),
        Calls.of(Builtin.COALESCE, sum.type(), removed, Calls.cast(Literal.of(0), sum.type())));
  }

  private List<Field> grain() {
    return rows.fields().subList(0, spec.grain().size());
  }

  private Field field(Aggregate component) {
    return rows.field(spec.grain().size() + spec.components().indexOf(component));
  }
}
