package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.CommonTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rewrites an aggregate that is not stored in terms of others that may be. */
public final class AggregateRewrites {
  private AggregateRewrites() {}

  /** Moves a CASE or COALESCE out of an aggregate, keeping its value and type. */
  public static Optional<Expr> withoutCase(Aggregate aggregate) {
    if (isPlainSum(aggregate)
        && aggregate.args().get(0) instanceof Call filled
        && filled.is(Builtin.COALESCE)
        && filled.children().size() == 2
        && isZero(filled.arg(1))) {
      Expr value =
          filled.arg(0) instanceof Call cast && CommonTypes.widensExactly(cast)
              ? cast.arg(0)
              : filled.arg(0);
      Expr sum =
          Calls.cast(AggregateFunctions.sum(value).where(aggregate.conditions()), aggregate.type());
      return Optional.of(orZero(sum, aggregate, Literal.TRUE));
    }
    if (aggregate.args().isEmpty()
        || !aggregate.function().skipsNulls()
        || !(aggregate.args().get(0) instanceof Call choice)
        || !choice.is(Builtin.CASE)
        || choice.children().size() != 3) {
      return Optional.empty();
    }
    Expr condition = choice.arg(0);
    List<Expr> children = new ArrayList<>(aggregate.children());
    children.set(0, choice.arg(1));
    Aggregate chosen = aggregate.withChildren(children);
    if (isPlainSum(chosen)
        && choice.arg(1) instanceof Call cast
        && CommonTypes.widensExactly(cast)) {
      chosen = AggregateFunctions.sum(cast.arg(0)).where(chosen.conditions());
    }
    Expr filtered =
        Calls.cast(
            AggregateFunctions.canonical(chosen.where(Calls.conjuncts(condition))),
            aggregate.type());
    if (Literal.isNull(choice.arg(2))) {
      return Optional.of(filtered);
    }
    if (!isPlainSum(aggregate) || !isZero(choice.arg(2))) {
      return Optional.empty();
    }
    Expr takesElse = Calls.not(Calls.test(Builtin.NOT_DISTINCT, condition, Literal.TRUE));
    return Optional.of(orZero(filtered, aggregate, takesElse));
  }

  /** Makes a NULL sum zero if any row meets the condition, as the zeros of those rows would. */
  private static Expr orZero(Expr sum, Aggregate aggregate, Expr condition) {
    Expr rows = Aggregate.ROW_COUNT.where(aggregate.conditions()).where(Calls.conjuncts(condition));
    Expr zero = Calls.when(Calls.isPositive(rows), Calls.cast(Literal.of(0), aggregate.type()));
    return Calls.of(Builtin.COALESCE, aggregate.type(), sum, zero);
  }

  static boolean isPlainSum(Aggregate aggregate) {
    return aggregate.function() == AggregateFunction.SUM && !aggregate.distinct();
  }

  private static boolean isZero(Expr value) {
    return Literal.valueOf(value, Number.class)
        .filter(number -> number.doubleValue() == 0)
        .isPresent();
  }
}
