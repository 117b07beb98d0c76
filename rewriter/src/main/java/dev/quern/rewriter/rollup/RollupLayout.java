package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Expr;
import java.util.List;

/** How a declared materialization is partitioned and sorted. It never affects the contents. */
public record RollupLayout(List<Expr> partitionBy, List<Expr> clusterBy) {
  static final RollupLayout NONE = new RollupLayout(List.of(), List.of());
}
