package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.List;

/** Notes the restricted columns that an expression names, since what is built on them is too. */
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

  /** What has been named since the restart. */
  RequiredRoles required() {
    return required;
  }

  /** A column that states its own roles inherits none. */
  static RequiredRoles unlessStated(List<String> roles, RequiredRoles inherited) {
    return roles.isEmpty() ? inherited : RequiredRoles.anyOf(roles);
  }
}
