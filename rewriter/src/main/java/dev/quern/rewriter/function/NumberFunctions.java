package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** Powers, logarithms, rounding in one direction, and Spark's casts that are written as calls. */
final class NumberFunctions {
  /** Spark converts a double to this type before it rounds to a number of places. */
  private static final DataType DOUBLE_AS_DECIMAL = DataType.decimal(30, 15);

  /** A power up to this is written out as a product, which is exact. */
  private static final int MAX_FACTORS = 4;

  private NumberFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("try_divide", args -> Division.of(args.expect(2).number(0), args.number(1)));
    functions.add("pmod", NumberFunctions::positiveRemainder);
    functions.add(List.of("power", "pow"), NumberFunctions::power);
    functions.add(
        "sqrt", args -> asDecimalIfOperandsAre(withDomainCheck("sqrt", args.expect(1)), args));
    functions.add("pi", NumberFunctions::pi);
    functions.add("log", NumberFunctions::log);
    functions.add("log2", args -> log(args.with(Literal.of(2), args.expect(1).get(0))));
    functions.add("floor", NumberFunctions::floor);
    functions.add(List.of("ceil", "ceiling"), args -> roundTowards(args, Builtin.LESS));
    functions.add("trunc", NumberFunctions::truncate);
    functions.add("width_bucket", Rewrite.inQueries(NumberFunctions::widthBucket));
    functions.add("sign", NumberFunctions::sign);
    for (String name : List.of("asin", "acos", "ln", "log10")) {
      functions.add(name, args -> withDomainCheck(name, args.expect(1)));
    }
    functions.add("tinyint", castTo(DataType.INTEGER, Byte.SIZE));
    functions.add("smallint", castTo(DataType.INTEGER, Short.SIZE));
    functions.add("float", castTo(DataType.DOUBLE, Float.SIZE));
    functions.add("string", castTo(DataType.TEXT, 0));
    functions.add("boolean", castTo(DataType.BOOLEAN, 0));
    functions.add("int", castTo(DataType.INTEGER, 0));
    functions.add("bigint", castTo(DataType.BIGINT, 0));
    functions.add("double", castTo(DataType.DOUBLE, 0));
    functions.add("decimal", castTo(DataType.decimal(10, 0), 0));
    functions.add("timestamp", castTo(DataType.TIMESTAMP, 0));
  }

  /** Returns a cast to a type of so many bits, or with zero to the type as it is. */
  private static Rewrite castTo(DataType type, int bits) {
    return Rewrite.inDefinitions(
        args -> NumberCasts.inBits(args.expect(1).cast(0, type), bits, args.environment()));
  }

  /** Spark's {@code sign} returns a double, and PostgreSQL's the argument's kind. */
  private static Expr sign(Arguments args) {
    Expr number = args.expect(1).number(0);
    if (number.type().is(DataType.Kind.DOUBLE)) {
      return FunctionTable.call("signum", number);
    }
    Expr sign = FunctionTable.call("sign", number);
    return args.isQuery() ? sign : Calls.cast(sign, DataType.DOUBLE);
  }

  /** Outside a function's domain PostgreSQL fails, where Spark gives NaN or NULL. */
  private static Expr withDomainCheck(String name, Arguments args) {
    return FunctionTable.call(args.isQuery() ? "strict_" + name : name, args.number(0));
  }

  private static Expr power(Arguments args) {
    Expr base = args.expect(2).number(0);
    long exponent = Literal.valueOf(args.number(1), Long.class).orElse(0L);
    if (computesInDecimals(args)
        && exponent >= 1
        && exponent <= MAX_FACTORS
        && base.type().scale() * exponent <= Division.PLACES) {
      return Stream.generate(() -> base).limit(exponent).reduce(Arithmetic::multiply).orElseThrow();
    }
    return asDecimalIfOperandsAre(FunctionTable.call("power", base, args.number(1)), args);
  }

  /** In PostgreSQL a root or power of decimals is a decimal, so the root of 1.21 is exactly 1.1. */
  private static Expr asDecimalIfOperandsAre(Expr result, Arguments args) {
    return computesInDecimals(args) ? NumberCasts.toUnsized(result, args.environment()) : result;
  }

  private static boolean computesInDecimals(Arguments args) {
    List<DataType> types = args.values().stream().map(Expr::type).toList();
    return args.isQuery()
        && types.stream().allMatch(DataType::isExactNumber)
        && !types.stream().allMatch(DataType::isInteger);
  }

  private static Expr floor(Arguments args) {
    boolean mayBinTimes = args.size() == 1 && args.isQuery();
    return roundTowards(
        mayBinTimes ? args.with(TimeBins.coarsenedForFloor(args.get(0))) : args, Builtin.GREATER);
  }

  private static Expr pi(Arguments args) {
    args.expect(0);
    return new Literal(Math.PI, DataType.DOUBLE);
  }

  private static Expr truncate(Arguments args) {
    if (args.size() != 2) {
      return FunctionTable.call(args);
    }
    if (!args.type(1).isNumber()) {
      return TimeFunctions.truncateDate(args);
    }
    Expr isNegative = Comparisons.compare(Builtin.LESS, args.with(args.number(0), Literal.of(0)));
    Expr up = roundTowards(args, Builtin.LESS);
    Expr cut =
        ConditionalFunctions.choose(args.with(isNegative, up, roundTowards(args, Builtin.GREATER)));
    return args.type(0).is(DataType.Kind.DOUBLE)
        ? Calls.cast(cut, DataType.DOUBLE)
        : ArithmeticOperators.withPlaces(cut, args.constantInt(1));
  }

  /** The bounds may be in either order. Equal bounds, or no buckets, give NULL. */
  private static Expr widthBucket(Arguments args) {
    Expr count = Formulas.within(args.expect(4).whole(3), 1, Integer.MAX_VALUE - 1L);
    Expr offset = Arithmetic.subtract(args.number(0), args.number(1));
    Expr range = Arithmetic.subtract(args.number(2), args.number(1));
    Expr share = Arithmetic.divide(offset, range);
    Expr scaled = Arithmetic.multiply(offset, count);
    Expr before =
        scaled.type().isExactNumber() && range.type().isExactNumber()
            ? Arithmetic.quotient(scaled, range)
            : FunctionTable.call("floor", Arithmetic.divide(scaled, range));
    Expr isBelow = Comparisons.compare(Builtin.LESS, args.with(share, Literal.of(0)));
    Expr isAbove = Comparisons.compare(Builtin.GREATER_OR_EQUAL, args.with(share, Literal.of(1)));
    Expr first = Formulas.times(count, 0);
    Arguments branches =
        args.with(isBelow, first, isAbove, Formulas.plus(count, 1), Formulas.plus(before, 1));
    return Calls.cast(ConditionalFunctions.choose(branches), DataType.INTEGER);
  }

  private static Expr positiveRemainder(Arguments args) {
    Expr divisor = args.expect(2).number(1);
    Expr rest = Arithmetic.remainder(args.number(0), divisor);
    Expr isNegative = Comparisons.compare(Builtin.LESS, args.with(rest, Literal.of(0)));
    Expr wrapped = Arithmetic.remainder(Arithmetic.add(rest, divisor), divisor);
    return ConditionalFunctions.choose(args.with(isNegative, wrapped, rest));
  }

  private static Expr log(Arguments args) {
    boolean isQuery = args.isQuery();
    if (args.expect(1, 2).size() == 1) {
      return withDomainCheck(isQuery ? "log10" : "ln", args);
    }
    Expr ratio =
        Arithmetic.divide(
            withDomainCheck("ln", args.with(args.get(1))), withDomainCheck("ln", args));
    // PostgreSQL computes in decimals, so the logarithm of a power is whole.
    if (computesInDecimals(args)) {
      return NumberCasts.toUnsized(ratio, args.environment());
    }
    return isQuery ? NumberCasts.fifteenDigits(ratio) : ratio;
  }

  /** Rounds to the nearest, and takes one step back if that lies on the wrong side. */
  private static Expr roundTowards(Arguments args, Builtin wrongSide) {
    if (args.expect(1, 2).size() == 1) {
      Expr whole = FunctionTable.call(args);
      return whole.type().is(DataType.Kind.DOUBLE) && !args.isQuery()
          ? Calls.cast(whole, DataType.BIGINT)
          : whole;
    }
    Expr number = args.number(0);
    Expr exact = number.type().isExactNumber() ? number : Calls.cast(number, DOUBLE_AS_DECIMAL);
    int places = args.constantInt(1);
    if (places >= exact.type().scale()) {
      return exact;
    }
    if (places <= -DataType.MAX_PRECISION) {
      throw Literals.invalid(String.valueOf(places), "number of places");
    }
    Expr nearest = Arithmetic.round(exact, places);
    Literal step = Literal.of(BigDecimal.valueOf(wrongSide == Builtin.LESS ? 1 : -1, places));
    return ConditionalFunctions.choose(
        args.with(Calls.test(wrongSide, nearest, exact), Arithmetic.add(nearest, step), nearest));
  }
}
