package dev.quern.rewriter.incremental;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.function.AggregateFunctions;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.TextCollation;
import dev.quern.rewriter.render.SqlWriter;
import java.util.List;
import java.util.stream.IntStream;

/** Operations on relations as multisets, in which duplicate rows count. */
public final class BagAlgebra {
  private BagAlgebra() {}

  public static Relation union(List<Relation> inputs) {
    return inputs.size() == 1 ? inputs.get(0) : Relation.unionAll(inputs);
  }

  public static Relation minus(Relation rows, Relation others) {
    Relation rest =
        Relation.SetOperation.of(
            Relation.SetOperation.Kind.EXCEPT_ALL,
            List.of(withSpellings(rows), withSpellings(others)));
    return rest.project(rest.fields().subList(0, rows.fields().size()));
  }

  /** Returns one copy of each row that the two relations do not have equally often. */
  public static Relation differing(Relation left, Relation right) {
    Relation both =
        union(List.of(signed(withSpellings(left), 1), signed(withSpellings(right), -1)));
    int width = both.fields().size() - 1;
    Relation counted =
        both.aggregate(
            both.fields().subList(0, width), List.of(AggregateFunctions.sum(both.field(width))));
    Expr differs = Calls.test(Builtin.NOT_EQUAL, counted.field(width), Literal.of(0));
    return counted.filter(differs).project(counted.fields().subList(0, left.fields().size()));
  }

  /** Adds each collated text as plain text, so that a change of spelling counts as a change. */
  private static Relation withSpellings(Relation rows) {
    List<Field> loose = rows.fields().stream().filter(field -> field.type().isLooseText()).toList();
    return rows.extend(Assignment.of(TextCollation.asPlainText(loose)));
  }

  /** Negates a relation whose only column is a number. */
  public static Relation negated(Relation number) {
    return number.project(List.of(Arithmetic.subtract(Literal.of(0), number.field(0))));
  }

  /** Appends a column that says whether the rows are added or removed. */
  static Relation signed(Relation rows, int sign) {
    return rows.extend(List.of(Assignment.of(Literal.of(sign))));
  }

  /** Reads a stored table that was written from a relation of these types. */
  public static Relation stored(String qualifiedTable, List<DataType> types) {
    return new Relation.Stored(
        qualifiedTable,
        IntStream.range(0, types.size())
            .mapToObj(i -> new Field(SqlWriter.columnName(i), types.get(i)))
            .toList());
  }
}
