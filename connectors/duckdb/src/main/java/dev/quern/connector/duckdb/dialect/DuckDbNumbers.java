package dev.quern.connector.duckdb.dialect;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.render.Template;
import dev.quern.rewriter.render.UnscaledDecimalWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes arithmetic for DuckDB, which would divide decimals as doubles. */
final class DuckDbNumbers extends UnscaledDecimalWriter {
  /** Up to this many digits DuckDB computes in 64 bits, and fails rather than widen. */
  private static final int NARROW_DIGITS = 18;

  /** A double tells apart all decimals of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** Prints a double as PostgreSQL does, which uses an exponent one digit sooner than DuckDB. */
  private static final String DOUBLE_AS_TEXT =
      """
      CASE WHEN isnan(v) THEN 'NaN' WHEN isinf(v) THEN if(v > 0, 'Infinity', '-Infinity') \
      WHEN abs(v) >= 1e15 AND abs(v) < 1e16 THEN regexp_replace(regexp_replace(\
      replace(CAST(v AS VARCHAR), '.', ''), '\\d', '\\0.'), '\\.?0*$', 'e+15') \
      ELSE regexp_replace(CAST(v AS VARCHAR), '\\.0$', '') END\
      """;

  /** Splits a number's text into its digits, the position of its point and its sign. */
  private static final String PARTS =
      """
      {'digits': replace(ltrim(split_part(t, 'e', 1), '+-'), '.', ''), \
      'point': strpos(ltrim(split_part(t, 'e', 1), '+-') || '.', '.') - 1 \
      + coalesce(CAST(nullif(split_part(t, 'e', 2), '') AS INTEGER), 0), \
      'sign': if(starts_with(t, '-'), -1, 1)}\
      """;

  /** Rounds those digits to an integer at {@code {1}} places. {@code {0}} is the kind of cast. */
  private static final String ROUNDED_DIGITS =
      """
      p.sign * ({0}('0' || rpad(p.digits, CAST(greatest(p.point + {1}, 0) AS INTEGER), '0') AS HUGEINT) \
      + if(p.point + {1} >= 0 AND substr(p.digits, p.point + {1} + 1, 1) >= '5', 1, 0))\
      """;

  DuckDbNumbers(Dialect dialect) {
    super(dialect);
  }

  @Override
  protected String write(Builtin operator, Call call, List<String> args) {
    boolean isExact =
        operator == Builtin.ADD
            || operator == Builtin.SUBTRACT
            || (operator == Builtin.MULTIPLY && excessPlaces(call) == 0);
    if (!isExact || call.type().precision() <= NARROW_DIGITS) {
      return super.write(operator, call, args);
    }
    DataType left = call.arg(0).type();
    DataType wide = DataType.decimal(Math.max(left.precision(), NARROW_DIGITS + 1), left.scale());
    String widened = wide.equals(left) ? args.get(0) : dialect.cast(args.get(0), wide);
    return super.write(operator, call, List.of(widened, args.get(1)));
  }

  @Override
  protected String product(Call call, List<String> args) {
    return excessPlaces(call) == 0 ? Dialect.infix("*", args) : super.product(call, args);
  }

  /**
   * A quotient of totals is computed for few rows, so planning time matters most. DuckDB's own
   * integer division is slow but short to write, and cannot overflow if the divisor has few places.
   */
  @Override
  protected String quotient(Call call, List<String> args) {
    DataType dividend = call.arg(0).type();
    DataType divisor = call.arg(1).type();
    DataType type = call.type();
    int shift = dividend.scale() - divisor.scale();
    boolean isOfTotals =
        dividend.precision() == DataType.MAX_PRECISION
            || Math.min(dividend.precision(), divisor.precision()) > NARROW_DIGITS;
    if (!isOfTotals || divisor.scale() > 2 || shift < 0 || type.scale() > 20) {
      return super.quotient(call, args);
    }
    String a = unscaled(args.get(0), dividend);
    String b = unscaled(args.get(1), divisor);
    // One extra place decides the rounding.
    UnaryOperator<String> divided =
        x -> x + " * " + powerOfTen(type.scale() + 1 - shift) + " // " + b;
    if (shift > 0 && divisor.scale() == 0) {
      return dialect.cast(withPoint(divided.apply(a), type.scale() + 1, "CAST"), type);
    }
    String fraction = withPoint(divided.apply(a + " % " + b), type.scale() + 1, "CAST");
    return Dialect.infix(
        "+", List.of(withPoint(a + " // " + b, shift, "CAST"), dialect.cast(fraction, type)));
  }

  @Override
  protected String integer(String sql) {
    return "CAST(" + sql + " AS HUGEINT)";
  }

  @Override
  protected String unscaled(String sql, DataType type) {
    return type.scale() > 0 && type.precision() + type.scale() <= NARROW_DIGITS
        ? integer(dialect.cast(sql + " * " + powerOfTen(type.scale()), DataType.BIGINT))
        : super.unscaled(sql, type);
  }

  @Override
  protected String scaled(String integer, DataType type) {
    return scaled(integer, type, "CAST");
  }

  private String scaled(String integer, DataType type, String cast) {
    return "%s(%s AS %s)"
        .formatted(cast, withPoint(integer, type.scale(), cast), dialect.typeName(type));
  }

  private String withPoint(String integer, int places, String cast) {
    String unit = dialect.text(BigDecimal.valueOf(1, places).toPlainString());
    return Template.fill(
        "{0}({1} AS DECIMAL(38, 0)) * {2}",
        List.of(cast, integer, dialect.cast(unit, DataType.decimal(places + 1, places))));
  }

  @Override
  protected String wholeQuotient(String dividend, String divisor) {
    return Dialect.infix("//", List.of(dividend, divisor));
  }

  /**
   * Rounds a wide decimal or a quotient through doubles wherever they are exact, as they are for a
   * fraction of two integers of 15 digits. Dividing 128 bits takes DuckDB ten times as long.
   */
  @Override
  protected String optimized(Call call, String sql, Function<Expr, String> writer) {
    Optional<String> rounding = rounding(call);
    if (rounding.isEmpty()
        || !(call.arg(0) instanceof Call value)
        || value.type().precision() <= NARROW_DIGITS
        || value.isRandom()) {
      return sql;
    }
    Expr dividend = value.is(Builtin.DIVIDE) ? value.arg(0) : value;
    Expr divisor = value.is(Builtin.DIVIDE) ? value.arg(1) : Literal.of(1);
    int places = call.type().scale();
    int scale = Math.max(dividend.type().scale() - places, divisor.type().scale());
    if (dividend.type().precision() == DataType.MAX_PRECISION || scale + places >= DOUBLE_DIGITS) {
      return sql;
    }
    String top =
        "round(CAST(" + writer.apply(dividend) + " AS DOUBLE) * 1e" + (scale + places) + ")";
    String bottom = "round(CAST(" + writer.apply(divisor) + " AS DOUBLE) * 1e" + scale + ")";
    String rounded = "CAST(" + rounding.get() + "(" + top + " / " + bottom + ") AS BIGINT)";
    return Template.fill(
        "CASE WHEN abs({0}) < 5e14 AND abs({1}) BETWEEN 1 AND 5e14 THEN {2} ELSE {3} END",
        List.of(top, bottom, scaled(rounded, call.type()), sql));
  }

  /** Returns DuckDB's function for a call that rounds to the places of its type. */
  private static Optional<String> rounding(Call call) {
    if (call.is(Builtin.ROUND)) {
      return Literal.valueOf(call.arg(1), Long.class).filter(n -> n >= 0).map(n -> "round");
    }
    return call.operator() instanceof Operator.Portable function
        ? Optional.of(function.name()).filter(Set.of("floor", "ceil", "trunc")::contains)
        : Optional.empty();
  }

  String doubleAsText(String sql) {
    return dialect.let("v", sql, v -> DOUBLE_AS_TEXT);
  }

  /**
   * Converts a double to the decimal that it prints as. DuckDB's own cast keeps the binary value's
   * digits.
   *
   * @param cast {@code CAST} or {@code TRY_CAST}
   */
  String doubleAsDecimal(String sql, DataType type, String cast) {
    return type.precision() <= DOUBLE_DIGITS
        ? cast + "(" + rounded(sql, type.scale()) + " AS " + dialect.typeName(type) + ")"
        : textAsDecimal(dialect.cast(sql, DataType.TEXT), type, cast);
  }

  /** DuckDB would accept 1.5 as an integer, and 0x10 or 1_000. Quotes make the cast fail. */
  String textAsNumber(String sql, DataType type) {
    String pattern = dialect.text(type.isInteger() ? "\\s*[+-]?\\d+\\s*" : "[^_]*");
    String checked =
        dialect.let("v", sql, v -> "if(regexp_full_match(v, " + pattern + "), v, '`' || v || '`')");
    return type.is(DataType.Kind.DECIMAL)
        ? textAsDecimal(
            dialect.let(
                "v",
                checked,
                v ->
                    "if(CAST(v AS DOUBLE) IS NOT NULL, trim(v, ' ' || chr(9) || chr(10) || chr(13)), NULL)"),
            type,
            "CAST")
        : dialect.cast(checked, type);
  }

  /** Converts text that spells a number. DuckDB's own cast is slow, and misreads some exponents. */
  String textAsDecimal(String sql, DataType type, String cast) {
    String digits = Template.fill(ROUNDED_DIGITS, List.of(cast, String.valueOf(type.scale())));
    String parts = dialect.let("t", "lower(" + sql + ")", t -> PARTS);
    return scaled(dialect.let("p", parts, p -> digits), type, cast);
  }

  /** DuckDB plans two names in half the time that it takes for the elements of a list. */
  @Override
  protected String withPair(String first, String second, BinaryOperator<String> body) {
    return "list_reduce([%s, %s], lambda a, b: %s)".formatted(first, second, body.apply("a", "b"));
  }
}
