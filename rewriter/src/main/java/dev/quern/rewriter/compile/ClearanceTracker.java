package dev.quern.rewriter.compile;

import dev.quern.model.access.Clearance;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.List;

/** Notes the restricted columns that an expression names, since what is built on them is too. */
final class ClearanceTracker {
  private Clearance required = Clearance.NONE;

  Expr track(Dimension dimension) {
    required = required.and(dimension.clearance());
    return dimension.expr();
  }

  Expr track(Measure measure) {
    required = required.and(measure.clearance());
    return measure.formula();
  }

  void reset() {
    required = Clearance.NONE;
  }

  /** What has been named since the restart. */
  Clearance required() {
    return required;
  }

  /** A column that states its own roles inherits none. */
  static Clearance unlessStated(List<String> roles, Clearance inherited) {
    return roles.isEmpty() ? inherited : Clearance.anyOf(roles);
  }
}
