package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;

/** Division as users write it: in decimals if one side is a decimal and neither is a double. */
final class Division {
  /** The scale of a quotient, which leaves it 18 digits before the point. */
  static final int PLACES = 20;

  /** Spark gives every quotient at least this scale, which shows when it is printed. */
  private static final int MIN_PLACES = 6;

  private Division() {}

  static Expr of(Expr dividend, Expr divisor) {
    boolean hasDecimal =
        dividend.type().is(DataType.Kind.DECIMAL) || divisor.type().is(DataType.Kind.DECIMAL);
    return hasDecimal && dividend.type().isExactNumber() && divisor.type().isExactNumber()
        ? ofDecimals(dividend, divisor, PLACES)
        : Arithmetic.divide(dividend, divisor);
  }

  /** Returns the mean of exact numbers. The mean of bigints needs room for all their digits. */
  static Expr mean(Expr number) {
    int places =
        number.type().is(DataType.Kind.BIGINT)
            ? DataType.MAX_PRECISION - DataType.BIGINT.wholeDigits()
            : PLACES;
    return ofDecimals(AggregateFunctions.sum(number), AggregateFunctions.count(number), places);
  }

  private static Expr ofDecimals(Expr dividend, Expr divisor, int places) {
    if (dividend.type().isUnsized() || divisor.type().isUnsized()) {
      return decimalQuotient(dividend, divisor, DataType.NUMERIC);
    }
    DataType type =
        DataType.decimal(DataType.MAX_PRECISION, Math.max(places, dividend.type().scale()));
    return constant(divisor)
        .filter(by -> by.signum() != 0)
        .flatMap(by -> constant(dividend).map(a -> folded(a, by)).or(() -> asProduct(dividend, by)))
        .orElseGet(() -> decimalQuotient(dividend, divisor, type));
  }

  private static Expr decimalQuotient(Expr dividend, Expr divisor, DataType type) {
    return Calls.of(
        Builtin.DIVIDE, type, Arithmetic.asDecimal(dividend), Arithmetic.asDecimal(divisor));
  }

  /** Rewrites (a / b) * c as (a * c) / b for a short c, which avoids rounding a long product. */
  static Optional<Expr> times(Expr quotient, Expr factor) {
    return quotient instanceof Call call
            && call.is(Builtin.DIVIDE)
            && call.arg(0).type().scale() + factor.type().scale() < PLACES
        ? Optional.of(of(Arithmetic.multiply(call.arg(0), factor), call.arg(1)))
        : Optional.empty();
  }

  private static Optional<BigDecimal> constant(Expr number) {
    return Literal.valueOf(number, BigDecimal.class)
        .or(() -> Literal.valueOf(number, Long.class).map(BigDecimal::valueOf));
  }

  /** Divides two constants, at the scale that the result needs however small or large it is. */
  private static Expr folded(BigDecimal dividend, BigDecimal divisor) {
    BigDecimal near = dividend.divide(divisor, MathContext.DECIMAL64);
    int wholeDigits = near.precision() - near.scale();
    int places = Math.min(Math.max(PLACES, near.scale()), DataType.MAX_PRECISION - wholeDigits);
    BigDecimal quotient = dividend.divide(divisor, places, RoundingMode.HALF_UP);
    int needed = quotient.stripTrailingZeros().scale();
    return Literal.of(quotient.setScale(Math.min(places, Math.max(MIN_PLACES, needed))));
  }

  /** Dividing by 100 is multiplying by 0.01, which is exact and far cheaper. */
  private static Optional<Expr> asProduct(Expr dividend, BigDecimal divisor) {
    int room = PLACES - dividend.type().scale();
    BigDecimal factor = BigDecimal.ONE.divide(divisor, room, RoundingMode.DOWN);
    if (factor.multiply(divisor).compareTo(BigDecimal.ONE) != 0) {
      return Optional.empty();
    }
    int places =
        Math.max(MIN_PLACES - dividend.type().scale(), factor.stripTrailingZeros().scale());
    return Optional.of(Arithmetic.multiply(dividend, Literal.of(factor.setScale(places))));
  }
}
