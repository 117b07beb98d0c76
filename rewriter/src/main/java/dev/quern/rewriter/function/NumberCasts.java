package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Conversions of numbers, in which Spark and PostgreSQL each have their own rules. */
public final class NumberCasts {
  /** Stands in for PostgreSQL's unconstrained numeric, in which each value has its own scale. */
  private static final DataType UNSIZED = DataType.decimal(DataType.MAX_PRECISION, 18);

  /** PostgreSQL keeps this many digits of a double that it turns into a decimal. */
  private static final MathContext DOUBLE_DIGITS = new MathContext(15);

  /** The functions that are steps of a cast. */
  private static final Set<String> STEPS =
      Set.of(
          "fifteen_digits", "unsized", "unsized_text", "java_notation", "float32", "int16", "int8");

  private NumberCasts() {}

  /**
   * Narrows the result of a cast to a type of so many bits. Quern has no narrow types and widens
   * all integer arithmetic, so in a query this also marks a bigint as a real one.
   */
  public static Expr inBits(Expr number, int bits, SqlEnvironment environment) {
    return switch (bits) {
      case Byte.SIZE -> narrowed(number, "int8", Byte.MAX_VALUE);
      case Short.SIZE -> narrowed(number, "int16", Short.MAX_VALUE);
      case Float.SIZE -> FunctionTable.call("float32", number);
      case Long.SIZE -> environment.isQuery() && number instanceof Call ? marked(number) : number;
      default -> number;
    };
  }

  /** Narrows the result of TRY_CAST, which gives NULL for an integer that does not fit. */
  public static Expr tryInBits(Expr number, int bits, SqlEnvironment environment) {
    return bits == Byte.SIZE || bits == Short.SIZE
        ? Formulas.within(number, -(1L << (bits - 1)), (1L << (bits - 1)) - 1)
        : inBits(number, bits, environment);
  }

  private static Expr narrowed(Expr integer, String check, long most) {
    boolean fits =
        Literal.valueOf(integer, Long.class).filter(n -> n >= -most - 1 && n <= most).isPresent();
    return fits || Literal.isNull(integer) ? integer : FunctionTable.call(check, integer);
  }

  /** Returns whether this is a cast of its one argument, or a step of one. */
  public static boolean isCast(Call call) {
    return call.is(Builtin.CAST) || STEPS.contains(call.functionName());
  }

  static Expr convert(Expr number, DataType type, SqlEnvironment environment) {
    if (type.is(DataType.Kind.TEXT)) {
      return toText(number, environment);
    }
    return Calls.cast(beforeCast(number, type, environment), type);
  }

  /** Drops the digits that a cast to the type ignores in this language. */
  static Expr beforeCast(Expr number, DataType type, SqlEnvironment environment) {
    if (!environment.isQuery()) {
      return type.isInteger() && !CommonTypes.isWhole(number.type())
          ? FunctionTable.call("trunc", number)
          : number;
    }
    return type.is(DataType.Kind.DECIMAL) ? fifteenDigits(number) : number;
  }

  /** Rounds a double to 15 significant digits, and leaves any other number unchanged. */
  static Expr fifteenDigits(Expr number) {
    return number.type().is(DataType.Kind.DOUBLE)
        ? FunctionTable.call("fifteen_digits", number)
        : number;
  }

  private static Expr toText(Expr number, SqlEnvironment environment) {
    Expr text = Calls.cast(number, DataType.TEXT);
    if (number.type().is(DataType.Kind.DOUBLE)) {
      return environment.isQuery() ? text : FunctionTable.call("java_notation", text);
    }
    if (isMarked(number, DataType.Kind.DECIMAL)) {
      return toText(number.children().get(0).children().get(0), environment);
    }
    if (number instanceof Call choice
        && (choice.is(Builtin.CASE) || choice.is(Builtin.COALESCE))
        && choice.anyMatch(part -> isMarked(part, DataType.Kind.DECIMAL))) {
      UnaryOperator<Expr> printed =
          part -> part.type().isNumber() ? toText(part, environment) : part;
      return Calls.of(
          choice.operator(), DataType.TEXT, choice.children().stream().map(printed).toList());
    }
    if (!hasOwnPlaces(number)) {
      return text;
    }
    if (number instanceof Call call
        && call.functionName().equals("unsized")
        && call.arg(0) instanceof Call cast
        && cast.arg(0).type().is(DataType.Kind.DOUBLE)) {
      return FunctionTable.call("unsized_text", text);
    }
    throw QueryErrors.unsupported(
        "The places of a numeric of no stated size are not known; round it, or cast to numeric(p, s), before it becomes text");
  }

  /**
   * Casts the results of a choice to their common type. In PostgreSQL each keeps its own scale, as
   * in {@code coalesce(price, 0)::text}, so one that gains places is marked.
   */
  static List<Expr> unifyChoices(Arguments results) {
    List<Expr> unified = results.unified();
    return results.map(
        i -> {
          DataType own = results.type(i);
          DataType common = unified.get(i).type();
          return results.isQuery() && own.isExactNumber() && own.scale() < common.scale()
              ? marked(new Call(Builtin.CAST, List.of(results.get(i)), common))
              : Casts.toColumn(unified.get(i));
        });
  }

  /** Wraps a number in a no-op cast, which records what its type alone does not tell. */
  private static Expr marked(Expr number) {
    return new Call(Builtin.CAST, List.of(number), number.type());
  }

  /** Returns whether this is a number of the kind that {@link #marked} has wrapped. */
  static boolean isMarked(Expr value, DataType.Kind kind) {
    return value instanceof Call call
        && call.is(Builtin.CAST)
        && call.type().is(kind)
        && call.arg(0).type().equals(call.type());
  }

  /** Returns whether PostgreSQL would print a number at a scale that differs from row to row. */
  private static boolean hasOwnPlaces(Expr number) {
    return number.type().scale() >= UNSIZED.scale()
        && !(number instanceof Call call && (call.is(Builtin.DIVIDE) || call.is(Builtin.ROUND)))
        && ((number instanceof Call call && call.functionName().equals("unsized"))
            || number.children().stream().anyMatch(NumberCasts::hasOwnPlaces));
  }

  /** Binds {@code CAST(x AS NUMERIC)} in a query. */
  public static Expr toUnsized(Expr value, SqlEnvironment environment) {
    return unsized(value, each -> Casts.explicit(each, UNSIZED, environment));
  }

  /** Binds {@code TRY_CAST(x AS NUMERIC)} in a query. */
  public static Expr tryUnsized(Expr value, SqlEnvironment environment) {
    return value.type().is(DataType.Kind.UNKNOWN)
        ? TryCasts.of(value, UNSIZED, environment)
        : unsized(value, each -> TryCasts.of(each, UNSIZED, environment));
  }

  private static Expr unsized(Expr value, UnaryOperator<Expr> cast) {
    Expr number = Casts.asNumber(value);
    Optional<Expr> constant =
        Literal.valueOf(number, Double.class)
            .filter(Double::isFinite)
            .map(v -> Literal.of(new BigDecimal(v).round(DOUBLE_DIGITS).stripTrailingZeros()));
    return number.type().isExactNumber()
        ? asFraction(number)
        : constant.orElseGet(() -> FunctionTable.call("unsized", cast.apply(number)));
  }

  /** Casts an integer to a decimal, so that dividing it does not truncate. */
  static Expr asFraction(Expr number) {
    return number.type().isInteger()
        ? Calls.cast(number, DataType.decimal(number.type().wholeDigits(), 0))
        : number;
  }
}
