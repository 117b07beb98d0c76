package dev.quern.rewriter.incremental;

import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.FunctionTable;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupDiff;
import java.util.List;

/** Checks some partitions of a rollup without recomputing the rest. */
public record PartitionCheck(Rollup rollup, String qualifiedTable) {
  /** Draws stored partitions at random, as rows that start with their keys. No keys give one. */
  public Relation partitions(int count) {
    Relation stored = rollup.stored(qualifiedTable);
    List<Expr> keys = rollup.spec().derive(Partitioning.of(rollup).keys(), stored.fields());
    Relation distinct = stored.aggregate(MoreLists.concat(keys, List.of(Literal.TRUE)), List.of());
    Relation drawn = distinct.extend(List.of(Assignment.of(FunctionTable.call("random"))));

    return new Relation.Sort(drawn, List.of(SortKey.ascending(drawn.lastField()))).limit(count);
  }

  /**
   * Returns a row if the rollup and the source count different numbers of source rows. Only this
   * reveals a partition of which nothing is stored.
   */
  public Relation rowCountMismatch() {
    Relation both =
        BagAlgebra.union(
            List.of(
                rollup.sourceRowsOf(rollup.stored(qualifiedTable)),
                BagAlgebra.negated(rollup.countSourceRows())));
    Relation surplus = both.aggregate(List.of(), List.of(AggregateFunctions.sum(both.field(0))));
    return surplus.filter(Calls.test(Builtin.NOT_EQUAL, surplus.field(0), Literal.of(0)));
  }

  /** Returns the groups that differ from the source, within some of the {@link #partitions}. */
  public Relation differences(List<List<Literal>> partitions) {
    Partitioning by = Partitioning.of(rollup);
    Relation stored = rollup.stored(qualifiedTable);
    List<Expr> covering = by.covering(partitions);
    return RollupDiff.between(
        rollup.spec(),
        stored.filter(rollup.spec().derive(covering, stored.fields())),
        rollup.buildWhere(by.sourceFilters(partitions)));
  }
}
