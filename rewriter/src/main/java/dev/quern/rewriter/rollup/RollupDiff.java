package dev.quern.rewriter.rollup;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.FunctionTable;
import java.util.ArrayList;
import java.util.List;

/** Finds where a rollup's stored rows differ from what they should be. The engine does the work. */
public final class RollupDiff {
  /** Doubles depend on the order of addition, the more so when large values cancel. */
  private static final Literal TOLERANCE = new Literal(1e-6, DataType.DOUBLE);

  private RollupDiff() {}

  /** Returns the grain of each group that only one side has, or that they disagree on. */
  public static Relation between(RollupSpec spec, Relation stored, Relation computed) {
    Relation both =
        Relation.unionAll(
            List.of(
                stored.extend(List.of(Assignment.of(Literal.of(1)))),
                computed.extend(List.of(Assignment.of(Literal.of(-1))))));
    List<Field> fields = both.fields();
    int keys = spec.grain().size();
    Field side = fields.get(fields.size() - 1);
    List<Expr> faults =
        new ArrayList<>(
            List.of(Calls.test(Builtin.NOT_EQUAL, AggregateFunctions.sum(side), Literal.of(0))));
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
      apart =
          Calls.and(
              apart,
              Calls.test(
                  Builtin.GREATER,
                  Arithmetic.subtract(most, least),
                  Arithmetic.multiply(TOLERANCE, size)));
    }
    return Calls.or(Calls.equal(AggregateFunctions.count(value), Literal.of(1)), apart);
  }
}
