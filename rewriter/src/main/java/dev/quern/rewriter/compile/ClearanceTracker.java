package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.List;

/** Collects the clearances of the columns that an expression reads, which it then inherits. */
final class ClearanceTracker {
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

  /** Returns the combined clearance of the columns tracked since the last reset. */
  RequiredRoles required() {
    return required;
  }

  /** Returns the clearance of a column: its own roles if it states any, else the inherited one. */
  static RequiredRoles unlessStated(List<String> roles, RequiredRoles inherited) {
    return roles.isEmpty() ? inherited : RequiredRoles.anyOf(roles);
  }
}
