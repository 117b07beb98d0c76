package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Expr;
import java.util.List;

/**
 * How a declared materialization asks to be recomputed and ordered. It never changes its contents.
 */
public record RollupLayout(List<Expr> partitionBy, List<Expr> clusterBy) {
  static final RollupLayout NONE = new RollupLayout(List.of(), List.of());
}
