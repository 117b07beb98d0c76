package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out the constant that a query compares a time with, such as 1 January of last year. Only
 * then can routing see that a rollup by day serves it. This goes further than {@link
 * ConstantFolding}, whose results are part of what identifies a stored rollup.
 */
final class TimeBoundFolding {
  private TimeBoundFolding() {}

  /** Returns the value as a constant if it is a time that can be computed now, else unchanged. */
  static Expr evaluate(Expr value) {
    if (!value.type().isTemporal()
        || value.anyMatch(part -> !(part instanceof Call || part instanceof Literal))) {
      return value;
    }
    return fold(value) instanceof Literal known ? known : value;
  }

  private static Expr fold(Expr value) {
    if (!(value instanceof Call call)) {
      return value;
    }
    if (call.is(Builtin.CASE) || call.is(Builtin.COALESCE)) {
      return chosen(call);
    }
    Expr simpler =
        Calls.simplify(
            call.withChildren(call.children().stream().map(TimeBoundFolding::fold).toList()));
    List<Object> args =
        simpler.children().stream()
            .flatMap(arg -> Literal.valueOf(arg, Object.class).stream())
            .toList();
    Object result =
        simpler instanceof Call rest && !args.isEmpty() && args.size() == rest.children().size()
            ? compute(rest, args)
            : null;
    return result == null ? simpler : new Literal(result, simpler.type());
  }

  /** A branch that is not taken is not computed, since it may fail. */
  private static Expr chosen(Call choice) {
    int step = choice.is(Builtin.CASE) ? 2 : 1;
    int last = choice.children().size() - 1;
    for (int i = 0; i < last; i += step) {
      if (!(fold(choice.arg(i)) instanceof Literal test)) {
        return choice;
      }
      if (choice.is(Builtin.CASE) ? test.equals(Literal.TRUE) : !Literal.isNull(test)) {
        return choice.is(Builtin.CASE) ? fold(choice.arg(i + 1)) : test;
      }
    }
    return fold(choice.arg(last));
  }

  private static @Nullable Object compute(Call call, List<Object> args) {
    Object first = args.get(0);
    Object last = args.get(args.size() - 1);
    if (call.is(Builtin.YEAR_START)) {
      return (Long) first >= 1 && (Long) first <= 9999
          ? LocalDate.of(((Long) first).intValue(), 1, 1)
          : null;
    } else if (call.type().is(DataType.Kind.BOOLEAN)) {
      return call.operator() instanceof Builtin test ? truth(test, args) : null;
    } else if (!(first instanceof Number && last instanceof Number)) {
      return null;
    }
    try {
      BigDecimal result = arithmetic(call, exact((Number) first), exact((Number) last));
      return result != null && holds(call.type(), result)
          ? Literals.number(result, call.type())
          : null;
    } catch (ArithmeticException | NumberFormatException outOfRange) {
      return null;
    }
  }

  /** Returns whether the type holds the value exactly. Rounding is left to the engine. */
  private static boolean holds(DataType type, BigDecimal value) {
    return type.is(DataType.Kind.DOUBLE)
        ? exact(value.doubleValue()).compareTo(value) == 0
        : type.isExactNumber() && value.stripTrailingZeros().scale() <= type.scale();
  }

  private static @Nullable BigDecimal arithmetic(Call call, BigDecimal left, BigDecimal right) {
    if (call.operator() instanceof Operator.Portable function) {
      return switch (function.name()) {
        case "trunc" -> left.setScale(0, RoundingMode.DOWN);
        case "floor" -> left.setScale(0, RoundingMode.FLOOR);
        case "ceil", "ceiling" -> left.setScale(0, RoundingMode.CEILING);
        default -> null;
      };
    }
    if (!(call.operator() instanceof Builtin builtin)) {
      return null;
    }
    return switch (builtin) {
      case CAST -> left;
      case ADD -> left.add(right);
      case SUBTRACT -> left.subtract(right);
      case MULTIPLY -> left.multiply(right);
      case DIVIDE ->
          call.type().is(DataType.Kind.DOUBLE)
              ? exact(left.doubleValue() / right.doubleValue())
              : left.divide(right, call.type().scale(), RoundingMode.HALF_UP);
      case ROUND -> left.stripTrailingZeros().scale() <= right.intValue() ? left : null;
      default -> null;
    };
  }

  private static @Nullable Boolean truth(Builtin test, List<Object> args) {
    return switch (test) {
      case AND -> !args.contains(false);
      case OR -> args.contains(true);
      case NOT -> args.contains(false);
      case IS_NULL -> false;
      case EQUAL -> order(args, sign -> sign == 0);
      case LESS -> order(args, sign -> sign < 0);
      case LESS_OR_EQUAL -> order(args, sign -> sign <= 0);
      case GREATER -> order(args, sign -> sign > 0);
      case GREATER_OR_EQUAL -> order(args, sign -> sign >= 0);
      default -> null;
    };
  }

  private static @Nullable Boolean order(List<Object> pair, IntPredicate test) {
    Object right = pair.get(1);
    Object left = pair.get(0);
    if (left instanceof String a && right instanceof String b) {
      return test.test(Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray()));
    } else if (left instanceof Instant a && right instanceof Instant b) {
      return test.test(a.compareTo(b));
    } else if (left instanceof Temporal && left.getClass() == right.getClass()) {
      return test.test(ConstantFolding.local(left).compareTo(ConstantFolding.local(right)));
    } else if (left instanceof Double || right instanceof Double) {
      return null;
    } else if (left instanceof Number a && right instanceof Number b) {
      return test.test(exact(a).compareTo(exact(b)));
    }
    return null;
  }

  private static BigDecimal exact(Number number) {
    return number instanceof Double value
        ? new BigDecimal(value)
        : new BigDecimal(number.toString());
  }
}
