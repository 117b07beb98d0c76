package dev.quern.rewriter.compile;

import dev.quern.model.access.Clearance;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Measure;
import java.util.List;

/** Notes the restricted columns that an expression names, since what is built on them is too. */
final class ClearanceTracker {
  private Clearance named = Clearance.NONE;

  Expr follow(Dimension dimension) {
    named = named.and(dimension.clearance());
    return dimension.expr();
  }

  Expr follow(Measure measure) {
    named = named.and(measure.clearance());
    return measure.formula();
  }

  void restart() {
    named = Clearance.NONE;
  }

  /** What has been named since the restart. */
  Clearance named() {
    return named;
  }

  /** A column that states its own roles inherits none. */
  static Clearance unlessStated(List<String> roles, Clearance inherited) {
    return roles.isEmpty() ? inherited : Clearance.anyOf(roles);
  }
}
