package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.List;

/** Collects the roles required by the columns that an expression reads, which it inherits. */
final class RolesTracker {
  private RequiredRoles required = RequiredRoles.NONE;

  Expr track(Dimension dimension) {
    required = required.and(dimension.requiredRoles());
    return dimension.expr();
  }

  Expr track(Measure measure) {
    required = required.and(measure.requiredRoles());
    return measure.formula();
  }

  void reset() {
    required = RequiredRoles.NONE;
  }

  /** Returns the roles required by the columns tracked since the last reset. */
  RequiredRoles required() {
    return required;
  }

  /** Returns a column's own roles if it states any, or else the inherited ones. */
  static RequiredRoles unlessStated(List<String> roles, RequiredRoles inherited) {
    return roles.isEmpty() ? inherited : RequiredRoles.anyOf(roles);
  }
}
