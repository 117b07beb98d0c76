package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.stream.Stream;

/** Builds the small expressions from which function rewrites are composed. */
final class Formulas {
  static final Literal EMPTY = Literal.text("");

  private Formulas() {}

  /** Chooses between two results of one type. */
  static Expr ifElse(Expr condition, Expr then, Expr otherwise) {
    return Calls.of(Builtin.CASE, then.type(), condition, then, otherwise);
  }

  /** Chooses between two integers, at once if {@code number} is a constant. */
  static Expr ifBelow(Expr number, long bound, Expr then, Expr otherwise) {
    Expr below = Calls.cast(then, DataType.BIGINT);
    Expr rest = Calls.cast(otherwise, DataType.BIGINT);
    return Literal.valueOf(number, Long.class)
        .map(value -> value < bound ? below : rest)
        .orElseGet(() -> ifElse(Calls.test(Builtin.LESS, number, Literal.of(bound)), below, rest));
  }

  /** Returns an integer if it lies in a range, and NULL otherwise. */
  static Expr within(Expr number, long min, long max) {
    if (number instanceof Literal constant && constant.value() instanceof Long value) {
      return value >= min && value <= max ? number : Literal.nullOf(number.type());
    }
    Expr notBelow = Calls.test(Builtin.GREATER_OR_EQUAL, number, Literal.of(min));
    Expr notAbove = Calls.test(Builtin.LESS_OR_EQUAL, number, Literal.of(max));
    return Calls.when(Calls.and(notBelow, notAbove), number);
  }

  static Expr plus(Expr number, long amount) {
    return amount == 0 ? number : Arithmetic.add(number, Literal.of(amount));
  }

  static Expr times(Expr number, long factor) {
    return Arithmetic.multiply(number, Literal.of(factor));
  }

  /** Divides an integer, truncating towards zero. */
  static Expr divide(Expr number, long divisor) {
    return Arithmetic.quotient(number, Literal.of(divisor));
  }

  static Expr modulo(Expr number, long divisor) {
    return Arithmetic.remainder(number, Literal.of(divisor));
  }

  static Expr secondsToMicros(Expr seconds) {
    return times(seconds, Intervals.MICROS_PER_SECOND);
  }

  static Expr wholeSeconds(Expr micros) {
    return divide(micros, Intervals.MICROS_PER_SECOND);
  }

  static Expr concat(Expr... texts) {
    return concat(List.of(texts));
  }

  static Expr concat(List<Expr> texts) {
    return texts.size() == 1 ? texts.get(0) : Calls.of(Builtin.CONCAT, DataType.TEXT, texts);
  }

  static Expr concatAsText(List<Expr> values) {
    return concat(values.stream().map(value -> Calls.cast(value, DataType.TEXT)).toList());
  }

  static Expr coalesceText(Expr... texts) {
    return Calls.of(Builtin.COALESCE, DataType.TEXT, texts);
  }

  static Expr orEmpty(Expr text) {
    return coalesceText(text, EMPTY);
  }

  /** Returns the result, or NULL if any of the inputs is NULL. */
  static Expr strict(Expr result, Expr... inputs) {
    List<Expr> known =
        Stream.of(inputs)
            .filter(input -> Literal.valueOf(input, Object.class).isEmpty())
            .map(Calls::isNotNull)
            .toList();
    return known.isEmpty() ? result : Calls.when(Calls.and(known), result);
  }

  /**
   * Returns an expression that fails the statement and quotes the offender, or is NULL if the
   * offender is. The offender must vary with whatever leads here, or PostgreSQL fails while it
   * plans.
   */
  static Expr failure(String problem, Expr offender, DataType type) {
    Expr message = concat(Literal.text(problem + ": "), Calls.cast(offender, DataType.TEXT));
    // A cast to a time fails by itself, and leaves the engine free to prune partitions by it.
    return Calls.cast(type.isTemporal() ? message : FunctionTable.call("fail", message), type);
  }

  /** Returns the result, and fails where it is NULL though the offender is not. */
  static Expr orFail(Expr result, String problem, Expr offender) {
    return Calls.of(
        Builtin.COALESCE, result.type(), result, failure(problem, offender, result.type()));
  }

  /** Returns the value, and fails where the condition holds. */
  static Expr failIf(Expr condition, String problem, Expr value) {
    return ifElse(condition, failure(problem, value, value.type()), value);
  }

  /** Returns an integer, and fails where it is out of range. */
  static Expr bounded(Expr number, long min, long max, String what) {
    Expr kept = within(number, min, max);
    if (!(number instanceof Literal constant)) {
      return orFail(kept, "Not a valid " + what, number);
    }
    if (!kept.equals(number)) {
      throw Literals.invalid(String.valueOf(constant.value()), what);
    }
    return number;
  }
}
