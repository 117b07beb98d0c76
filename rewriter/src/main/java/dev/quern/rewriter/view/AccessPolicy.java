package dev.quern.rewriter.view;

import dev.quern.model.access.RequiredRoles;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import java.util.List;

/**
 * A view's policies, with those of the views that it is built on.
 *
 * @param rowFilter as it was written; a viewer's own view has it folded, in its per-query filter
 * @param withheld what a viewer's own view lacks
 * @param hidesRows whether a viewer's own view lacks rows, of its source or of a join
 */
public record AccessPolicy(
    RequiredRoles requiredRoles, List<Expr> rowFilter, Withheld withheld, boolean hidesRows) {
  public static final AccessPolicy OPEN =
      new AccessPolicy(RequiredRoles.NONE, List.of(), Withheld.NOTHING, false);

  /** What a viewer may not see, even in messages. Each level includes the one before it. */
  public enum Withheld {
    NOTHING,
    /** Rows, or values behind a mask. */
    DATA,
    COLUMNS
  }

  /** Returns these policies with further ones, which must be met as well. */
  public AccessPolicy and(RequiredRoles roles, List<Expr> conditions) {
    return new AccessPolicy(
        requiredRoles.and(roles), MoreLists.concat(rowFilter, conditions), withheld, hidesRows);
  }

  AccessPolicy withholding(Withheld other) {
    return new AccessPolicy(requiredRoles, rowFilter, other, hidesRows);
  }
}
