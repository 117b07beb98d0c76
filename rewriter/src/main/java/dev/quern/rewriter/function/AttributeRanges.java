package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the lower and upper bounds on a viewer's attribute together as one test. Tested apart, two
 * different values of the attribute could each pass one bound, though neither is in the range.
 */
final class AttributeRanges {
  private static final Set<Operator> BOUNDS =
      Set.of(Builtin.LESS, Builtin.LESS_OR_EQUAL, Builtin.GREATER, Builtin.GREATER_OR_EQUAL);

  private AttributeRanges() {}

  /** Returns the terms of a conjunction, with all the bounds on one attribute as a single term. */
  static List<Expr> grouped(List<Expr> terms) {
    if (terms.stream().noneMatch(term -> boundedBy(term).isPresent())) {
      return terms;
    }
    Map<Expr, List<Expr>> tests = new LinkedHashMap<>();
    for (Expr term : terms) {
      tests.computeIfAbsent(boundedBy(term).orElse(term), any -> new ArrayList<>()).add(term);
    }
    return tests.values().stream().map(Calls::and).toList();
  }

  /** Returns whether it is a conjunction of nothing but bounds on one attribute. */
  static boolean isRange(Call test) {
    if (!test.is(Builtin.AND)) {
      return false;
    }
    Optional<Expr> attribute = boundedBy(test.arg(0));
    return attribute.isPresent()
        && test.children().stream().allMatch(term -> boundedBy(term).equals(attribute));
  }

  private static Optional<Expr> boundedBy(Expr term) {
    return term instanceof Call test && BOUNDS.contains(test.operator())
        ? test.parts().filter(AttributeRanges::isAttribute).findFirst()
        : Optional.empty();
  }

  private static boolean isAttribute(Expr expr) {
    return expr instanceof Call call
        && call.operator() instanceof Operator.OfViewer question
        && question.fact() == Operator.OfViewer.Fact.ATTRIBUTE;
  }
}
