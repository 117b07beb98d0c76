package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.rewriter.algebra.Expr;

public record Dimension(
    String name, Expr expr, Description description, RequiredRoles requiredRoles) {

  public Dimension requiring(RequiredRoles other) {
    return new Dimension(name, expr, description, other);
  }

  public DataType type() {
    return expr.type();
  }
}
