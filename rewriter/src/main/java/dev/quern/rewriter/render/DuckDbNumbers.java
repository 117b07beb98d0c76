package dev.quern.rewriter.render;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import java.math.BigDecimal;
import java.util.List;

/** Numbers on DuckDB, which divides decimals as doubles. */
final class DuckDbNumbers extends UnscaledWriter {
  /** Up to this many digits DuckDB computes in 64 bits, and fails rather than widen. */
  private static final int NARROW_DIGITS = 18;

  /** A double tells apart all decimals of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  /** PostgreSQL's spelling, which turns to an exponent one digit sooner than DuckDB's. */
  private static final String DOUBLE_AS_TEXT =
      """
      CASE WHEN isnan(v) THEN 'NaN' WHEN isinf(v) THEN if(v > 0, 'Infinity', '-Infinity') \
      WHEN abs(v) >= 1e15 AND abs(v) < 1e16 THEN regexp_replace(regexp_replace(\
      replace(CAST(v AS VARCHAR), '.', ''), '\\d', '\\0.'), '\\.?0*$', 'e+15') \
      ELSE regexp_replace(CAST(v AS VARCHAR), '\\.0$', '') END\
      """;

  /** The digits of a number's text, where its point stands among them, and its sign. */
  private static final String PARTS =
      """
      {'digits': replace(ltrim(split_part(t, 'e', 1), '+-'), '.', ''), \
      'point': strpos(ltrim(split_part(t, 'e', 1), '+-') || '.', '.') - 1 \
      + coalesce(CAST(nullif(split_part(t, 'e', 2), '') AS INTEGER), 0), \
      'sign': if(starts_with(t, '-'), -1, 1)}\
      """;

  /** Those digits as an integer, rounded at {@code {1}} places. {@code {0}} is the kind of cast. */
  private static final String ROUNDED_DIGITS =
      """
      p.sign * ({0}('0' || rpad(p.digits, CAST(greatest(p.point + {1}, 0) AS INTEGER), '0') AS HUGEINT) \
      + if(p.point + {1} >= 0 AND substr(p.digits, p.point + {1} + 1, 1) >= '5', 1, 0))\
      """;

  DuckDbNumbers(Dialect dialect) {
    super(dialect);
  }

  @Override
  String write(Builtin operator, Call call, List<String> args) {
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
  String product(Call call, List<String> args) {
    return excessPlaces(call) == 0 ? Dialect.infix("*", args) : super.product(call, args);
  }

  @Override
  String integer(String sql) {
    return "CAST(" + sql + " AS HUGEINT)";
  }

  @Override
  String unscaled(String sql, DataType type) {
    return type.scale() > 0 && type.precision() + type.scale() <= NARROW_DIGITS
        ? integer(dialect.cast(sql + " * " + powerOfTen(type.scale()), DataType.BIGINT))
        : super.unscaled(sql, type);
  }

  @Override
  String scaled(String integer, DataType type) {
    return scaled(integer, type, "CAST");
  }

  private String scaled(String integer, DataType type, String cast) {
    DataType unitType = DataType.decimal(type.scale() + 1, type.scale());
    String unit = dialect.text(BigDecimal.valueOf(1, type.scale()).toPlainString());
    return Template.fill(
        "{0}({0}({1} AS DECIMAL(38, 0)) * {2} AS {3})",
        List.of(cast, integer, dialect.cast(unit, unitType), dialect.typeName(type)));
  }

  @Override
  String wholeQuotient(String dividend, String divisor) {
    return Dialect.infix("//", List.of(dividend, divisor));
  }

  String doubleAsText(String sql) {
    return dialect.let("v", sql, v -> DOUBLE_AS_TEXT);
  }

  /**
   * A double as the decimal that it spells. DuckDB's own cast keeps the binary value's digits.
   *
   * @param cast {@code CAST} or {@code TRY_CAST}
   */
  String doubleAsDecimal(String sql, DataType type, String cast) {
    return type.precision() <= DOUBLE_DIGITS
        ? cast + "(" + rounded(sql, type.scale()) + " AS " + dialect.typeName(type) + ")"
        : textAsDecimal(dialect.cast(sql, DataType.TEXT), type, cast);
  }

  /** DuckDB would also read 1.5 as an integer, and 0x10 or 1_000. Quotes make it refuse them. */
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

  /** Of text that spells a number. DuckDB's own cast is slow, and misreads some exponents. */
  String textAsDecimal(String sql, DataType type, String cast) {
    String digits = Template.fill(ROUNDED_DIGITS, List.of(cast, String.valueOf(type.scale())));
    String parts = dialect.let("t", "lower(" + sql + ")", t -> PARTS);
    return scaled(dialect.let("p", parts, p -> digits), type, cast);
  }
}
