package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Expr;
import org.jspecify.annotations.Nullable;

/**
 * A measure, as a formula over aggregates of source columns.
 *
 * @param outerAggregate the function that its definition is a call of, if any, such as {@code avg}
 */
public record Measure(
    String name,
    Expr formula,
    @Nullable String outerAggregate,
    Description description,
    RequiredRoles requiredRoles)
    implements ViewColumn {

  public Measure requiring(RequiredRoles other) {
    return new Measure(name, formula, outerAggregate, description, other);
  }

  public Measure withFormula(Expr other) {
    return new Measure(name, other, outerAggregate, description, requiredRoles);
  }

  @Override
  public Expr expr() {
    return formula;
  }
}
