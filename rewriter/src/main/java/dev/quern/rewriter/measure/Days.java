package dev.quern.rewriter.measure;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import java.util.List;
import java.util.function.UnaryOperator;

/** A row for each day from a first to a last one. */
record Days(Relation rows, Expr day) {
  /** A series has a constant length, so days are counted in two digits. Those span 11,000 years. */
  private static final int BASE = 2048;

  /** Each relation has one row, with a first and a last day. Both are NULL if it has no days. */
  static Days spanning(List<Relation> ranges) {
    Relation all = Relation.unionAll(ranges);
    Relation bounds =
        all.aggregate(
            List.of(),
            List.of(
                Aggregate.of(AggregateFunction.MIN, DataType.DATE, all.field(0)),
                Aggregate.of(AggregateFunction.MAX, DataType.DATE, all.field(1))));
    Expr first = bounds.field(0);
    Expr last = bounds.field(1);
    Relation span =
        bounds.project(
            List.of(first, Calls.of(Builtin.DAYS_BETWEEN, DataType.BIGINT, first, last)));
    Relation blocks = upTo(span, number -> Arithmetic.multiply(number, Literal.bigint(BASE)));
    Expr start = Arithmetic.multiply(blocks.lastField(), Literal.bigint(BASE));
    Relation rows = upTo(blocks, number -> Arithmetic.add(start, number));
    Expr offset = Calls.cast(Arithmetic.add(start, rows.lastField()), DataType.INTEGER);
    Relation days = rows.project(List.of(Calls.addDays(span.field(0), offset)));
    return new Days(days, days.field(0));
  }

  /** Joins each row to the numbers whose offset does not exceed its second field. */
  private static Relation upTo(Relation rows, UnaryOperator<Expr> offset) {
    Field number = new Field("number", DataType.BIGINT);
    Expr fits = Calls.test(Builtin.LESS_OR_EQUAL, offset.apply(number), rows.field(1));
    return new Relation.Join(
        Relation.Join.Kind.INNER, rows, new Relation.Numbers(number, BASE), fits);
  }
}
