package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Call;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * Multiplies and divides decimals as integers of 38 digits, for an engine whose own decimal
 * arithmetic drops places. No intermediate value is much larger than an operand or the result.
 */
public abstract class UnscaledDecimalWriter extends NumberWriter {
  /** One step of a division finds this many digits, so few that a double rarely rounds wrong. */
  private static final int STEP_DIGITS = 10;

  protected UnscaledDecimalWriter(Dialect dialect) {
    super(dialect);
  }

  /** Converts a number to the nearest integer of 38 digits. */
  protected abstract String integer(String sql);

  /** Converts an integer to a decimal, with its last digits behind the point. */
  protected abstract String scaled(String integer, DataType type);

  /** Divides integers, truncating towards zero. */
  protected abstract String wholeQuotient(String dividend, String divisor);

  /** Converts a decimal to the integer of its digits. */
  protected String unscaled(String sql, DataType type) {
    return integer(
        type.scale() == 0 ? sql : "replace(" + dialect.cast(sql, DataType.TEXT) + ", '.', '')");
  }

  /** Computes two integers once each, and gives their names to a body whose value is one too. */
  protected String withPair(String first, String second, BinaryOperator<String> body) {
    return dialect.let("v", pair(first, second), v -> body.apply(v + "[1]", v + "[2]"));
  }

  /** Splits each factor at the places to drop, so only the low parts' product needs rounding. */
  @Override
  protected String product(Call call, List<String> args) {
    String a = unscaled(args.get(0), call.arg(0).type());
    String b = unscaled(args.get(1), call.arg(1).type());
    int excess = excessPlaces(call);
    if (excess == 0) {
      return scaled("(" + a + " * " + b + ")", call.type());
    }
    String unit = unit(excess);
    String half = integer("'5" + "0".repeat(excess - 1) + "'");
    String low = "(v[1] % " + unit + ")";
    String lowProduct = low + " * (v[2] % " + unit + ")";
    String sum =
        String.join(
            " + ",
            wholeQuotient("v[1]", unit) + " * v[2]",
            low + " * " + wholeQuotient("v[2]", unit),
            wholeQuotient("(" + lowProduct + " + sign(v[1]) * sign(v[2]) * " + half + ")", unit));
    return scaled(dialect.let("v", pair(a, b), v -> sum), call.type());
  }

  /**
   * Does long division in three steps. Doubles estimate each step's digits, and the exact remainder
   * corrects them in the next, which is many times faster than dividing wide integers.
   */
  @Override
  protected String quotient(Call call, List<String> args) {
    DataType dividend = call.arg(0).type();
    DataType divisor = call.arg(1).type();
    int digits = call.type().scale() + divisor.scale() - dividend.scale();
    int third = Math.min(digits, STEP_DIGITS);
    int second = Math.min(digits, 2 * STEP_DIGITS) - third;
    return scaled(
        withPair(
            shifted(unscaled(args.get(0), dividend), digits - second - third),
            unscaled(args.get(1), divisor),
            (a, b) -> {
              String first = estimate(a, 0, b);
              String next = estimate("r", second, b);
              String last = estimate(remainder(next, second, b, divisor), third, b);
              String rest =
                  dialect.let(
                      "r", a + " - " + first + " * " + b, r -> shifted(next, third) + " + " + last);
              return "CASE WHEN %s <> 0 THEN %s + %s END"
                  .formatted(b, shifted(first, second + third), rest);
            }),
        call.type());
  }

  /**
   * Writes what is left of {@code r} after a step has found some digits. A divisor with many places
   * leaves no room to shift {@code r} by them, so its high part is taken off first.
   */
  private String remainder(String found, int digits, String divisor, DataType type) {
    if (digits == 0 || type.scale() <= STEP_DIGITS) {
      return shifted("r", digits) + " - " + found + " * " + divisor;
    }
    String high = integer(dialect.cast(divisor, DataType.DOUBLE) + " / 1e" + digits);
    return Template.fill(
        "(r - {0} * {1}) * {2} - {0} * ({3} - {1} * {2})",
        List.of(found, high, unit(digits), divisor));
  }

  private String estimate(String remainder, int digits, String divisor) {
    return integer(
        dialect.cast(remainder, DataType.DOUBLE)
            + (digits == 0 ? "" : " * 1e" + digits)
            + " / "
            + dialect.cast(divisor, DataType.DOUBLE));
  }

  private String shifted(String integer, int digits) {
    return digits == 0 ? integer : integer + " * " + unit(digits);
  }

  /** Writes a power of ten. A long one is cast, or the engine would choose its type. */
  private String unit(int digits) {
    return digits < DataType.BIGINT.wholeDigits()
        ? powerOfTen(digits)
        : integer(dialect.text(powerOfTen(digits)));
  }

  private static String pair(String first, String second) {
    return "ARRAY[" + first + ", " + second + "]";
  }
}
