package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;
import java.util.function.Function;

/** Writes arithmetic so that it has the digits that the algebra states, whatever the engine's. */
public abstract class NumberWriter {
  /** A double of this size or more has no fraction. */
  private static final double WHOLE_DOUBLES = 0x1p52;

  /** The exponent of the largest power of ten that a double can hold. */
  private static final long MAX_EXPONENT = 308;

  protected final Dialect dialect;

  protected NumberWriter(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Multiplies two decimals, and rounds to the scale of the call's type. */
  protected abstract String product(Call call, List<String> args);

  /** Divides two decimals, and rounds to the scale of the call's type. */
  protected abstract String quotient(Call call, List<String> args);

  protected String write(Builtin operator, Call call, List<String> args) {
    boolean isDecimal = call.type().is(DataType.Kind.DECIMAL);
    return switch (operator) {
      case ADD -> Dialect.infix("+", aligned(call, args));
      case SUBTRACT -> Dialect.infix("-", aligned(call, args));
      case MULTIPLY -> isDecimal ? product(call, args) : Dialect.infix("*", args);
      case DIVIDE ->
          isDecimal ? quotient(call, args) : Template.fill("({0} / nullif({1}, 0))", args);
      case REMAINDER ->
          dialect.cast(Template.fill("{0} % nullif({1}, 0)", aligned(call, args)), call.type());
      case ROUND ->
          call.type().is(DataType.Kind.DOUBLE)
              ? rounded(args.get(0), Literal.valueOf(call.arg(1), Long.class).orElseThrow())
              : dialect.cast(Dialect.function("round", args), call.type());
      default -> throw new IllegalArgumentException("Not arithmetic: " + operator);
    };
  }

  /**
   * Casts the operands to one type if no decimal has room for the digits of both. An engine might
   * otherwise drop places or switch to doubles.
   */
  public List<String> aligned(Call call, List<String> args) {
    List<DataType> types = call.children().stream().map(arg -> arg.type()).toList();
    if (!types.stream().allMatch(DataType::isExactNumber)) {
      return args;
    }
    int scale = types.stream().mapToInt(DataType::scale).max().orElseThrow();
    int whole = types.stream().mapToInt(DataType::wholeDigits).max().orElseThrow();
    DataType widest = DataType.decimal(DataType.MAX_PRECISION, scale);
    return whole + scale <= DataType.MAX_PRECISION
        ? args
        : args.stream().map(arg -> dialect.cast(arg, widest)).toList();
  }

  /**
   * Rounds a double as its shortest decimal form would be: 1.005 gives 1.01, though the double lies
   * just below. A double prints as a half, or more, if it is no less than the double nearest to
   * that half.
   */
  protected String rounded(String sql, long places) {
    String factor = floating(Math.pow(10, (double) Math.min(Math.abs(places), MAX_EXPONENT)));
    String template =
        """
        CASE WHEN abs({0}) {1} < {3} THEN sign({0}) * (floor(abs({0}) {1}) \
        + CASE WHEN abs({0}) >= (floor(abs({0}) {1}) + {4}) {2} THEN 1 ELSE 0 END) {2} + 0 \
        ELSE {0} END\
        """;
    String up = (places < 0 ? "/ " : "* ") + factor;
    String down = (places < 0 ? "* " : "/ ") + factor;
    return dialect.let(
        "v",
        sql,
        v -> Template.fill(template, List.of(v, up, down, floating(WHOLE_DOUBLES), floating(0.5))));
  }

  /** Returns the SQL of a call unchanged, or in a form that the engine computes faster. */
  protected String optimized(Call call, String sql, Function<Expr, String> writer) {
    return sql;
  }

  protected String floating(double value) {
    return dialect.literal(new Literal(value, DataType.DOUBLE));
  }

  /** Returns the places that an exact product has beyond those of its type. */
  protected static int excessPlaces(Call product) {
    return product.arg(0).type().scale() + product.arg(1).type().scale() - product.type().scale();
  }

  protected static String powerOfTen(int exponent) {
    return "1" + "0".repeat(exponent);
  }
}
