package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Builds the conditions for an order value to lie in a frame, which is a range of values. */
final class FrameBounds {
  private FrameBounds() {}

  static List<Expr> of(WindowMeasure.Frame frame, Expr anchor, Expr value) {
    SqlEnvironment environment = SqlEnvironment.ofDefinition(frame.zone());
    Expr shifted = anchor;
    for (Expr offset : frame.offsets()) {
      shifted = ScalarFunctions.call("+", List.of(shifted, offset), environment);
    }
    Expr at = shifted;
    Function<String, Expr> moved =
        sign -> ScalarFunctions.call(sign, List.of(at, frame.length()), environment);
    BiFunction<String, Expr, Expr> is =
        (comparison, bound) -> ScalarFunctions.call(comparison, List.of(value, bound), environment);
    return switch (frame.range()) {
      case ALL -> List.of();
      case CURRENT -> List.of(is.apply("=", at));
      case CUMULATIVE -> List.of(is.apply("<=", at));
      case TRAILING -> List.of(is.apply(">=", moved.apply("-")), is.apply("<", at));
      case TRAILING_INCLUSIVE -> List.of(is.apply(">", moved.apply("-")), is.apply("<=", at));
      case LEADING -> List.of(is.apply(">", at), is.apply("<=", moved.apply("+")));
      case LEADING_INCLUSIVE -> List.of(is.apply(">=", at), is.apply("<", moved.apply("+")));
    };
  }
}
