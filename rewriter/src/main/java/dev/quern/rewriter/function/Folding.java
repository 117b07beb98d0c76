package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.util.List;

/** Replaces what a definition leaves open with constants, and simplifies the result. */
public interface Folding {
  Expr fold(Expr expr);

  /** Returns a folding after which an expression still reads all the columns that it did. */
  Folding keepingColumns();

  /** A condition that turns out to hold is dropped, so that the plain aggregate's rollups match. */
  default Aggregate foldAggregate(Aggregate aggregate) {
    return ((Aggregate) aggregate.withConditions(List.of()).mapChildren(this::fold))
        .withConditions(conditions(aggregate.conditions()));
  }

  default List<Expr> conditions(List<Expr> conditions) {
    return conditions.stream()
        .map(this::fold)
        .map(condition -> Literal.isNull(condition) ? Literal.FALSE : condition)
        .flatMap(condition -> Calls.conjuncts(condition).stream())
        .distinct()
        .toList();
  }
}
