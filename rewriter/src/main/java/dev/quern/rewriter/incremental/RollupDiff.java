package dev.quern.rewriter.incremental;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SortKey;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.FunctionTable;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import java.util.ArrayList;
import java.util.List;

/** Finds where a rollup's stored rows differ from what they should be. The engine does the work. */
public record RollupDiff(Rollup rollup, String qualifiedTable) {
  /** Doubles depend on the order of addition, the more so when large values cancel. */
  private static final Literal TOLERANCE = new Literal(1e-6, DataType.DOUBLE);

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
    Relation stored = rollup.sourceRowsOf(rollup.stored(qualifiedTable));
    Relation both =
        Relation.unionAll(List.of(stored, BagAlgebra.negated(rollup.countSourceRows())));
    Relation surplus = both.aggregate(List.of(), List.of(AggregateFunctions.sum(both.field(0))));
    return surplus.filter(Calls.test(Builtin.NOT_EQUAL, surplus.field(0), Literal.of(0)));
  }

  /** Returns the groups that differ from the source. */
  public Relation differences() {
    return between(rollup.stored(qualifiedTable), rollup.build());
  }

  /** Does the same within some of the {@link #partitions}. */
  public Relation differences(List<List<Literal>> partitions) {
    Partitioning by = Partitioning.of(rollup);
    Relation stored = rollup.stored(qualifiedTable);
    return between(
        stored.filter(rollup.spec().derive(by.covering(partitions), stored.fields())),
        rollup.buildWhere(by.sourceFilters(partitions)));
  }

  /** Returns the grain of each group that only one side has, or that they disagree on. */
  private Relation between(Relation stored, Relation computed) {
    RollupSpec spec = rollup.spec();
    Relation both =
        Relation.unionAll(List.of(BagAlgebra.signed(stored, 1), BagAlgebra.signed(computed, -1)));
    List<Field> fields = both.fields();
    int keys = spec.grain().size();
    List<Expr> faults = new ArrayList<>();
    faults.add(
        Calls.test(Builtin.NOT_EQUAL, AggregateFunctions.sum(both.lastField()), Literal.of(0)));
    for (int i = 0; i < spec.components().size(); i++) {
      if (spec.components().get(i).function().isDeterministic()) {
        faults.add(disagree(fields.get(keys + i)));
      }
    }
    Relation groups = both.aggregate(fields.subList(0, keys), List.of(Calls.or(faults)));
    return groups.filter(groups.field(keys)).project(groups.fields().subList(0, keys));
  }

  private static Expr disagree(Field value) {
    Expr least = Aggregate.of(AggregateFunction.MIN, value.type(), value);
    Expr most = Aggregate.of(AggregateFunction.MAX, value.type(), value);
    Expr apart = Calls.test(Builtin.NOT_EQUAL, least, most);
    if (value.type().is(DataType.Kind.DOUBLE)) {
      Expr size = Arithmetic.add(Literal.of(1), FunctionTable.call("abs", least));
      Expr gap = Arithmetic.subtract(most, least);
      apart =
          Calls.and(apart, Calls.test(Builtin.GREATER, gap, Arithmetic.multiply(TOLERANCE, size)));
    }
    return Calls.or(Calls.equal(AggregateFunctions.count(value), Literal.of(1)), apart);
  }
}
