package dev.quern.migration.imports;

import static java.util.stream.Collectors.toSet;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.syntax.Form;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression of a warehouse's query, restated with the functions of definitions.
 *
 * @param value is equal to what a view compiles from the same expression
 * @param form how a definition would write it; null for a column or a constant
 */
public record Term(Expr value, @Nullable Form form, List<Term> operands) {
  static Term leaf(Expr value) {
    return new Term(value, null, List.of());
  }

  public static List<Expr> values(Collection<Term> terms) {
    return terms.stream().map(Term::value).toList();
  }

  public DataType type() {
    return value.type();
  }

  /** Returns the name of its function or operator, or empty text if it has none. */
  public String function() {
    if (form instanceof Form.Aggregation aggregation) {
      return aggregation.name();
    }
    return form instanceof Form.Scalar scalar ? scalar.name() : "";
  }

  public boolean is(String... functions) {
    return List.of(functions).contains(function());
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  public boolean aggregates() {
    return value.contains(Aggregate.class);
  }

  /** Returns whether it is the same for all rows of a statement. */
  public boolean isConstant() {
    return !aggregates() && !value.contains(SourceColumn.class) && !value.isRandom();
  }

  /** Returns the paths of the tables that it reads. */
  public Set<List<String>> paths() {
    return value.find(SourceColumn.class).stream().map(SourceColumn::path).collect(toSet());
  }

  /** Splits a condition at its ANDs. */
  public List<Term> conjuncts() {
    if (value.equals(Literal.TRUE)) {
      return List.of();
    }
    return is("AND")
        ? operands.stream().flatMap(operand -> operand.conjuncts().stream()).toList()
        : List.of(this);
  }

  /** Returns this term with other paths for its tables. */
  public Term moved(UnaryOperator<List<String>> paths) {
    return new Term(
        value.replace(
            part ->
                part instanceof SourceColumn column
                    ? new SourceColumn(paths.apply(column.path()), column.name(), column.type())
                    : null),
        form,
        operands.stream().map(operand -> operand.moved(paths)).toList());
  }
}
