package dev.quern.rewriter.view;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Relation;
import java.util.Collections;
import java.util.List;

/**
 * A relation of the query's own, such as its top five, joined to a view's rows before aggregation.
 *
 * @param kind inner or left
 */
public record LookupJoin(Relation.Join.Kind kind, Relation relation, Expr condition) {
  public boolean isReadBy(Expr expr) {
    return !Collections.disjoint(expr.find(Field.class), relation.fields());
  }

  public LookupJoin on(Expr other) {
    return new LookupJoin(kind, relation, other);
  }

  public LookupJoin optional() {
    return new LookupJoin(Relation.Join.Kind.LEFT, relation, condition);
  }

  /** Joins the rows to each lookup, on conditions that are already bound to those rows. */
  public static Relation joinAll(Relation rows, List<LookupJoin> lookups, List<Expr> conditions) {
    Relation joined = rows;
    for (int i = 0; i < lookups.size(); i++) {
      joined =
          new Relation.Join(
              lookups.get(i).kind, joined, lookups.get(i).relation, conditions.get(i));
    }
    return joined;
  }
}
