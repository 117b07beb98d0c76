package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;

/** Statistics of two numbers, over the rows that have both. */
record BivariateStatistics(Expr x, Expr y) {
  static void register(FunctionRegistry functions) {
    functions.add("covar_pop", args -> of(args).covariance());
    functions.add(
        "covar_samp", args -> AggregateFunctions.ofSample(of(args).x, of(args).covariance()));
    functions.add("corr", args -> of(args).correlation());
    functions.add("regr_count", args -> AggregateFunctions.count(of(args).x));
    functions.add("regr_avgy", args -> AggregateFunctions.mean(of(args).x));
    functions.add("regr_avgx", args -> AggregateFunctions.mean(of(args).y));
    functions.add("regr_slope", args -> of(args).slope());
    functions.add("regr_intercept", args -> of(args).intercept());
    functions.add("regr_r2", args -> of(args).determination());
  }

  private static BivariateStatistics of(Arguments args) {
    Expr x = args.expect(2).number(0);
    Expr y = args.number(1);
    return new BivariateStatistics(
        Calls.when(Calls.isNotNull(y), x), Calls.when(Calls.isNotNull(x), y));
  }

  private Expr covariance() {
    return Aggregate.of(AggregateFunction.COVARIANCE, DataType.DOUBLE, x, y);
  }

  /** The merged variance of a constant can be rounding noise, so MIN and MAX detect constants. */
  private Expr correlation() {
    return Calls.when(
        Calls.and(varies(x), varies(y)),
        Arithmetic.divide(covariance(), Arithmetic.multiply(deviation(x), deviation(y))));
  }

  /** Returns the slope of the line that predicts the first number from the second. */
  private Expr slope() {
    return Calls.when(varies(y), Arithmetic.divide(covariance(), variance(y)));
  }

  private Expr intercept() {
    return Arithmetic.subtract(
        AggregateFunctions.mean(x), Arithmetic.multiply(slope(), AggregateFunctions.mean(y)));
  }

  /** Returns R squared. It is 1 for a constant, which a horizontal line fits perfectly. */
  private Expr determination() {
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
