package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.stream.Stream;

/** The arithmetic operators, on numbers and on times, and rounding. */
final class ArithmeticOperators {
  /** A larger scale would leave a sum too few digits before the point. */
  private static final int MAX_ADDED_PLACES = 20;

  private ArithmeticOperators() {}

  static void register(FunctionRegistry functions) {
    functions.add("+", ArithmeticOperators::plus);
    functions.add("-", ArithmeticOperators::minus);
    functions.add("*", ArithmeticOperators::times);
    functions.add("/", ArithmeticOperators::divide);
    functions.add(List.of("%", "mod"), ArithmeticOperators::remainder);
    functions.add("div", args -> Arithmetic.quotient(args.expect(2).number(0), args.number(1)));
    functions.add("round", ArithmeticOperators::round);
  }

  private static Expr plus(Arguments args) {
    if (args.size() == 1) {
      return args.number(0);
    }
    if (args.type(0).isTemporal()) {
      return shift(args, args.get(0), amount(args));
    }
    if (args.type(1).isTemporal()) {
      return plus(args.with(args.get(1), args.get(0)));
    }
    if (args.isInterval(0)) {
      return Intervals.add(args.get(0), args.as(1, DataType.INTERVAL));
    }
    return args.isInterval(1)
        ? plus(args.with(args.time(0), args.get(1)))
        : Arithmetic.add(operand(args, 0), operand(args, 1));
  }

  private static Expr minus(Arguments args) {
    Expr left = args.get(0);
    if (args.size() == 1) {
      return negated(args.isInterval(0) ? left : args.number(0));
    }
    Expr right = args.get(1);
    boolean quotedTime =
        left.type().isTemporal()
            && right.type().is(DataType.Kind.UNKNOWN)
            && !Literal.isNull(right);
    if (right.type().isTemporal() || quotedTime) {
      // Spark subtracts local times, not instants.
      boolean onClock = !args.isQuery() && !args.zone().getRules().isFixedOffset();
      return difference(
          args.unified().stream().map(t -> onClock ? Zones.local(t, args.zone()) : t).toList());
    }
    if (left.type().isTemporal() || args.isInterval(1)) {
      return plus(args.with(left, negated(amount(args))));
    }
    return Arithmetic.subtract(operand(args, 0), operand(args, 1));
  }

  /** Returns what is added to a time: an interval, or for a date also a number of days. */
  private static Expr amount(Arguments args) {
    return args.type(0).is(DataType.Kind.DATE) && CommonTypes.isWhole(args.type(1))
        ? args.as(1, DataType.BIGINT)
        : args.as(1, DataType.INTERVAL);
  }

  private static Expr shift(Arguments args, Expr time, Expr amount) {
    if (!Intervals.isInterval(amount)) {
      return Calls.addDays(time, amount);
    }
    // A date plus an interval is a time stamp in PostgreSQL, and stays a date in Spark.
    boolean widens =
        time.type().is(DataType.Kind.DATE) && (args.isQuery() || !Intervals.isWholeDays(amount));
    Expr start = widens ? Calls.cast(time, DataType.TIMESTAMP) : time;
    boolean hoursAreDays = Intervals.isInstantInSpark(start, args.environment());
    return Intervals.addTo(
        start, hoursAreDays ? Intervals.withHoursAsDays(amount) : amount, args.environment());
  }

  private static Expr difference(List<Expr> times) {
    Expr end = times.get(0);
    Expr start = times.get(1);
    return end.type().is(DataType.Kind.DATE)
        ? Calls.of(Builtin.DAYS_BETWEEN, DataType.BIGINT, start, end)
        : Intervals.ofMicros(Calls.of(Builtin.MICROS_BETWEEN, DataType.BIGINT, start, end));
  }

  private static Expr times(Arguments args) {
    if (args.isInterval(0)) {
      return Intervals.scale(args.get(0), args.number(1), args.language());
    }
    return args.isInterval(1)
        ? Intervals.scale(args.get(1), args.number(0), args.language())
        : Arithmetic.multiply(operand(args, 0), operand(args, 1));
  }

  private static Expr divide(Arguments args) {
    Expr divisor = args.number(1);
    if (args.isInterval(0)) {
      return Intervals.divide(args.get(0), divisor, args.language());
    }
    Expr dividend = args.number(0);
    boolean asIntegers =
        args.isQuery()
            && Stream.of(dividend, divisor)
                .allMatch(side -> side.type().isInteger() && !Field.derivesFromMeasure(side));
    return asIntegers ? Arithmetic.quotient(dividend, divisor) : Division.of(dividend, divisor);
  }

  private static Expr remainder(Arguments args) {
    return Arithmetic.remainder(operand(args.expect(2), 0), operand(args, 1));
  }

  private static Expr round(Arguments args) {
    Expr number = args.expect(1, 2).number(0);
    int places = args.size() == 1 ? 0 : args.constantInt(1);
    if (!args.isQuery()) {
      return Arithmetic.round(number, places);
    }
    return args.size() == 1 && number.type().is(DataType.Kind.DOUBLE)
        ? FunctionTable.call("rint", number)
        : withPlaces(Arithmetic.round(number, places), places);
  }

  /** Widens a decimal to the given scale, as PostgreSQL's rounding does. */
  static Expr withPlaces(Expr number, int places) {
    DataType type = number.type();
    int scale =
        Math.min(places, Math.max(MAX_ADDED_PLACES, DataType.MAX_PRECISION - type.wholeDigits()));
    return type.isExactNumber() && scale > type.scale()
        ? Calls.cast(number, DataType.decimal(type.wholeDigits() + scale, scale))
        : number;
  }

  /** Spark reads text next to an integer as an integer, since a double would lose digits. */
  private static Expr operand(Arguments args, int index) {
    return args.type(index).is(DataType.Kind.TEXT) && args.type(1 - index).isInteger()
        ? args.as(index, DataType.BIGINT)
        : args.number(index);
  }

  private static Expr negated(Expr amount) {
    return Intervals.isInterval(amount) ? Intervals.negate(amount) : Arithmetic.negate(amount);
  }
}
