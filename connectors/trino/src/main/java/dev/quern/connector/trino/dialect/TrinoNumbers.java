package dev.quern.connector.trino.dialect;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.render.Template;
import dev.quern.rewriter.render.UnscaledDecimalWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Writes arithmetic for Trino. Where a result would need more than 38 digits, releases up to 476
 * keep its places, and later ones keep only six. The SQL written here means the same to both.
 */
final class TrinoNumbers extends UnscaledDecimalWriter {
  private static final int PLACES_ALWAYS_KEPT = 6;
  private static final DataType INTEGER = DataType.decimal(DataType.MAX_PRECISION, 0);

  private static final String TRUE = "TRUE";
  private static final String FALSE = "FALSE";

  TrinoNumbers(Dialect dialect) {
    super(dialect);
  }

  /** Casts the product, since releases differ in a result's precision. */
  @Override
  protected String product(Call call, List<String> args) {
    int digits = call.arg(0).type().precision() + call.arg(1).type().precision();
    boolean keepsPlaces =
        digits < DataType.MAX_PRECISION || call.type().scale() <= PLACES_ALWAYS_KEPT;
    return keepsPlaces
        ? dialect.cast(Dialect.infix("*", args), call.type())
        : super.product(call, args);
  }

  /**
   * Rewrites a comparison so that NaN equals itself and is the largest number. To Trino, NaN is
   * unequal to everything. Against a constant that often makes no difference, so the plain form is
   * kept, which prunes files.
   */
  String compared(Builtin test, Call call, String written, List<String> args) {
    if (!call.arg(0).type().is(DataType.Kind.DOUBLE) || test == Builtin.NOT_DISTINCT) {
      return written;
    }
    List<String> isNaN =
        IntStream.range(0, args.size()).mapToObj(i -> isNaN(call.arg(i), args.get(i))).toList();
    String left = isNaN.get(0);
    String right = joined("OR", FALSE, isNaN.subList(1, isNaN.size()));
    String holdsAnyway =
        switch (test) {
          case LESS -> joined("AND", TRUE, List.of(not(left), right));
          case LESS_OR_EQUAL -> right;
          case GREATER -> joined("AND", TRUE, List.of(left, not(right)));
          case GREATER_OR_EQUAL -> left;
          default -> joined("AND", TRUE, List.of(left, right));
        };
    if (holdsAnyway.equals(FALSE)) {
      return written;
    }
    String known = Dialect.infix("AND", List.of(holdsAnyway, written + " IS NOT NULL"));
    return test == Builtin.NOT_EQUAL
        ? Dialect.infix("AND", List.of(written, not(holdsAnyway)))
        : Dialect.infix("OR", List.of(written, test == Builtin.IN ? holdsAnyway : known));
  }

  private static String isNaN(Expr value, String sql) {
    return Literal.valueOf(value, Double.class)
        .map(constant -> constant.isNaN() ? TRUE : FALSE)
        .orElse("is_nan(" + sql + ")");
  }

  private static String not(String test) {
    return test.equals(TRUE) ? FALSE : test.equals(FALSE) ? TRUE : "NOT " + test;
  }

  /** Joins tests by AND or OR, and leaves out those that are constant. */
  private static String joined(String operator, String neutral, List<String> tests) {
    List<String> open = tests.stream().filter(test -> !test.equals(neutral)).toList();
    if (open.contains(not(neutral))) {
      return not(neutral);
    }
    return open.isEmpty() ? neutral : Dialect.infix(operator, open);
  }

  /** Writes MAX or MAX_BY so that NaN is the greatest double. Trino's own aggregates skip it. */
  Optional<String> extreme(Aggregate aggregate, List<String> args, String suffix) {
    AggregateFunction function = aggregate.function();
    if ((function != AggregateFunction.MAX && function != AggregateFunction.MAX_BY)
        || !aggregate.args().get(args.size() - 1).type().is(DataType.Kind.DOUBLE)) {
      return Optional.empty();
    }
    return Optional.of(
        Template.fill(
            function == AggregateFunction.MAX
                ? "IF(bool_or(is_nan({0})){2}, nan(), max({0}){2})"
                : "max_by({0}, IF({1} IS NOT NULL, ROW(is_nan({1}), IF(is_nan({1}), 0, {1})))){2}",
            List.of(args.get(0), args.get(args.size() - 1), suffix)));
  }

  @Override
  protected String integer(String sql) {
    return dialect.cast(sql, INTEGER);
  }

  @Override
  protected String scaled(String integer, DataType type) {
    return dialect.cast(
        dialect.cast(integer, DataType.TEXT) + " || 'e-" + type.scale() + "'", type);
  }

  @Override
  protected String wholeQuotient(String dividend, String divisor) {
    return integer(Template.fill("({0} - {0} % {1}) / {1}", List.of(dividend, divisor)));
  }
}
