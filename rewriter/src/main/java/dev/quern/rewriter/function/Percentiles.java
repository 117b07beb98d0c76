package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.math.BigDecimal;

/** The percentile functions. All are computed exactly. */
final class Percentiles {
  private Percentiles() {}

  static Expr median(Arguments args) {
    return of(AggregateFunction.PERCENTILE, args.expect(1).number(0), new BigDecimal("0.5"));
  }

  static Expr exact(Arguments args) {
    return of(AggregateFunction.PERCENTILE, args.expect(2).number(0), fraction(args, 1));
  }

  /** Picks one of the values, as Spark does. Being exact, it meets any requested accuracy. */
  static Expr approximate(Arguments args) {
    if (args.expect(2, 3).size() == 3 && args.constantInt(2) < 1) {
      throw args.notConstant(2, "integer of at least 1");
    }
    return of(AggregateFunction.DISCRETE_PERCENTILE, args.number(0), fraction(args, 1));
  }

  static Expr continuous(Arguments args) {
    BigDecimal fraction = fraction(args, 0);
    return of(
        AggregateFunction.PERCENTILE,
        args.number(1),
        descends(args) ? BigDecimal.ONE.subtract(fraction) : fraction);
  }

  /**
   * Spark's result is a double. A descending order negates the values, since taking the opposite
   * fraction may fall on the neighbouring value.
   */
  static Expr discrete(Arguments args) {
    BigDecimal fraction = fraction(args, 0);
    Expr number = args.isQuery() ? args.number(1) : Calls.cast(args.number(1), DataType.DOUBLE);
    return descends(args)
        ? negated(of(AggregateFunction.DISCRETE_PERCENTILE, negated(number), fraction))
        : of(AggregateFunction.DISCRETE_PERCENTILE, number, fraction);
  }

  static BigDecimal fraction(Arguments args, int index) {
    return Literal.valueOf(args.number(index), Number.class)
        .filter(number -> number.doubleValue() >= 0 && number.doubleValue() <= 1)
        .map(number -> new BigDecimal(number.toString()))
        .orElseThrow(() -> args.notConstant(index, "number from 0 to 1"));
  }

  private static boolean descends(Arguments args) {
    return args.expect(3).get(2).equals(Literal.TRUE);
  }

  private static Expr negated(Expr number) {
    return Calls.cast(Arithmetic.negate(number), number.type());
  }

  private static Expr of(AggregateFunction function, Expr number, BigDecimal fraction) {
    DataType type = function == AggregateFunction.PERCENTILE ? DataType.DOUBLE : number.type();
    return Aggregate.of(
        function,
        type,
        Calls.cast(number, type),
        new Literal(fraction.doubleValue(), DataType.DOUBLE));
  }
}
