package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Expr;

public record Dimension(
    String name, Expr expr, Description description, RequiredRoles requiredRoles)
    implements ViewColumn {

  public Dimension requiring(RequiredRoles other) {
    return new Dimension(name, expr, description, other);
  }

  public Dimension withExpr(Expr other) {
    return new Dimension(name, other, description, requiredRoles);
  }
}
