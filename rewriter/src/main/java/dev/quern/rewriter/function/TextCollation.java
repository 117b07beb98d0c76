package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The rules for text that can be equal though it is spelt differently, such as PostgreSQL's {@code
 * citext}. The engine compares, groups and counts it by its collation. Every other function gets it
 * as plain text.
 */
public final class TextCollation {

  /** Like comparisons, these give equal results for equal operands. */
  private static final Set<Builtin> IGNORE_SPELLING =
      Set.of(Builtin.IN, Builtin.IS_NULL, Builtin.CASE, Builtin.COALESCE);

  /** PostgreSQL applies the collation in these searches too, which plain text cannot imitate. */
  private static final Pattern SEARCH =
      Pattern.compile(
          "(?i)LIKE|SIMILAR TO|~|regexp_.*|strpos|position|replace|split_part|translate");

  private TextCollation() {}

  static List<Expr> asOperands(String function, List<Expr> values, SqlEnvironment environment) {
    Optional<DataType> loose =
        values.stream().map(Expr::type).filter(DataType::isLooseText).findFirst();
    if (loose.isEmpty()) {
      return values;
    }
    if (OperatorGroups.TESTS_AND_CHOICES.contains(function)) {
      return values.stream().map(value -> constantAs(loose.get(), value)).toList();
    }
    List<Expr> asPlainText = new ArrayList<>(asPlainText(values));
    if (function.equals("LIKE") && values.get(0).type().equals(DataType.CITEXT)) {
      for (int i = 0; i < 2; i++) {
        asPlainText.set(i, ScalarFunctions.call("lower", List.of(asPlainText.get(i)), environment));
      }
    } else if (environment.isQuery() && SEARCH.matcher(function).matches()) {
      throw QueryErrors.unsupported(
          function + " cannot search " + loose.get() + "; cast it to text, or apply lower() to it");
    }
    return asPlainText;
  }

  /** Corrects the result of a function on a citext array, whose elements are citext as well. */
  static Expr result(String function, List<Expr> args, Expr result) {
    if (args.isEmpty() || !args.get(0).type().equals(DataType.CITEXT_ARRAY)) {
      return result;
    }
    if (OperatorGroups.ELEMENTS.contains(function)) {
      return Calls.cast(result, DataType.CITEXT);
    }
    Expr sought = args.get(args.size() - 1);
    if (function.equals("array_contains") && result instanceof Call search) {
      boolean isCaseless =
          sought.type().is(DataType.Kind.UNKNOWN)
              || sought.readsViewer()
              || sought.type().equals(DataType.CITEXT);
      Expr element =
          sought.type().isLooseText() ? sought : constantAs(DataType.CITEXT, search.arg(1));
      return isCaseless ? search.withChildren(List.of(args.get(0), element)) : result;
    }
    return result.type().is(DataType.Kind.TEXT_ARRAY)
            && args.stream().allMatch(arg -> arg.type().isLooseText())
        ? Calls.cast(result, DataType.CITEXT_ARRAY)
        : result;
  }

  /** Casts each case-insensitive or collated value to plain text. */
  public static List<Expr> asPlainText(List<? extends Expr> values) {
    return values.stream()
        .map(v -> v.type().isLooseText() ? Calls.cast(v, DataType.of(v.type().kind())) : v)
        .toList();
  }

  /** Returns whether equal operands can give different results. A group stores one spelling. */
  public static boolean readsSpelling(Expr expr) {
    return expr.children().stream().anyMatch(child -> child.type().isLooseText())
        && !(expr instanceof Call call
            && call.operator() instanceof Builtin builtin
            && (builtin.mirrored() != null || IGNORE_SPELLING.contains(builtin)))
        && !(expr instanceof Aggregate aggregate
            && aggregate.function() == AggregateFunction.COUNT);
  }

  /** A parameter or a user's attribute is compared as a quoted constant would be. */
  private static Expr constantAs(DataType type, Expr value) {
    if (!value.type().equals(DataType.TEXT) || !type.is(DataType.Kind.TEXT)) {
      return value;
    }
    if (value instanceof Literal literal) {
      return new Literal(literal.value(), type);
    }
    boolean readsRows =
        value.anyMatch(
            part ->
                part instanceof SourceColumn || part instanceof Field || part instanceof Subquery);
    return value.readsViewer() && !readsRows ? Calls.cast(value, type) : value;
  }
}
