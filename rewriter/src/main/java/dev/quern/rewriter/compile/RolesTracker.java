package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.ViewColumn;

/** Collects the roles required by the columns that an expression reads, which it inherits. */
final class RolesTracker {
  private RequiredRoles required = RequiredRoles.NONE;

  Expr track(ViewColumn column) {
    required = required.and(column.requiredRoles());
    return column.expr();
  }

  void reset() {
    required = RequiredRoles.NONE;
  }

  /** Returns the roles required by the columns tracked since the last reset. */
  RequiredRoles required() {
    return required;
  }
}
