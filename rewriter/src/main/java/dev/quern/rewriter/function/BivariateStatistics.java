package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;

/** Statistics of two numbers, over the rows that have both. */
record BivariateStatistics(Expr x, Expr y) {
  static BivariateStatistics of(Arguments args) {
    Expr x = args.expect(2).number(0);
    Expr y = args.number(1);
    return new BivariateStatistics(
        Calls.when(Calls.isNotNull(y), x), Calls.when(Calls.isNotNull(x), y));
  }

  Expr populationCovariance() {
    return Aggregate.of(AggregateFunction.COVARIANCE, DataType.DOUBLE, x, y);
  }

  Expr sampleCovariance() {
    Expr count = AggregateFunctions.count(x);
    return Arithmetic.divide(
        Arithmetic.multiply(populationCovariance(), count),
        Arithmetic.subtract(count, Literal.of(1)));
  }

  /** The merged variance of a constant can be rounding noise, so MIN and MAX detect constants. */
  Expr correlation() {
    return Calls.when(
        Calls.and(varies(x), varies(y)),
        Arithmetic.divide(populationCovariance(), Arithmetic.multiply(deviation(x), deviation(y))));
  }

  /** Returns the slope of the line that predicts the first number from the second. */
  Expr slope() {
    return Calls.when(varies(y), Arithmetic.divide(populationCovariance(), variance(y)));
  }

  Expr intercept() {
    return Arithmetic.subtract(
        AggregateFunctions.mean(x), Arithmetic.multiply(slope(), AggregateFunctions.mean(y)));
  }

  /** Returns R squared. It is 1 for a constant, which a horizontal line fits perfectly. */
  Expr determination() {
    Expr squared = Arithmetic.multiply(correlation(), correlation());
    return Calls.when(
        varies(y), Formulas.ifElse(varies(x), squared, new Literal(1.0, DataType.DOUBLE)));
  }

  private static Expr variance(Expr number) {
    return Aggregate.of(AggregateFunction.VARIANCE, DataType.DOUBLE, number);
  }

  private static Expr varies(Expr number) {
    return Calls.test(
        Builtin.LESS,
        Aggregate.of(AggregateFunction.MIN, number.type(), number),
        Aggregate.of(AggregateFunction.MAX, number.type(), number));
  }

  private static Expr deviation(Expr number) {
    return FunctionTable.call("sqrt", variance(number));
  }
}
