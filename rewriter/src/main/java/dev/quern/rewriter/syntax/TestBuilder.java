package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.function.Language;
import dev.quern.rewriter.syntax.SqlGrammarParser.ArrayContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.BetweenContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.ComparatorContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.ComparisonContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.DistinctFromContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.InContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.IsContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.LikeContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.LikeSeveralContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.ListContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.MatchContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.OverlapsContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.QuantifiedContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.QueryContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.SimilarContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.TestContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.TypeContext;
import dev.quern.rewriter.syntax.SqlGrammarParser.ValueContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds the tests that follow a value: comparisons, IS, IN, BETWEEN and patterns. */
final class TestBuilder {
  /** Several values in parentheses, which only comparisons and IN take apart. */
  static final String ROW = "ROW";

  private final Nodes nodes;
  private final ExpressionBuilder expressions;
  private final Function<QueryContext, SqlNode> queries;

  TestBuilder(Nodes nodes, ExpressionBuilder expressions, Function<QueryContext, SqlNode> queries) {
    this.nodes = nodes;
    this.expressions = expressions;
    this.queries = queries;
  }

  SqlNode apply(SqlNode value, TestContext test) {
    if (test instanceof LikeSeveralContext like) {
      return likeSeveral(value, like);
    }
    SqlNode positive = positive(value, test);
    return isNegated(test) ? nodes.call("NOT", test, positive) : positive;
  }

  private static boolean isNegated(TestContext test) {
    boolean hasNot = test.getToken(SqlGrammarLexer.NOT, 0) != null;
    if (test instanceof DistinctFromContext) {
      return !hasNot;
    }
    return hasNot
        || test.getToken(SqlGrammarLexer.NOTNULL, 0) != null
        || (test instanceof QuantifiedContext quantified && quantified.ALL() != null)
        || (test instanceof MatchContext match && match.operator.getText().startsWith("!"));
  }

  private SqlNode positive(SqlNode value, TestContext test) {
    if (test instanceof ComparisonContext comparison) {
      String operator = operator(comparison.comparator());
      SqlNode right = expressions.visit(comparison.value());
      return computedArray(operator, right)
          .map(array -> isElement(value, array, test))
          .orElseGet(() -> compare(operator, test, value, right));
    } else if (test instanceof QuantifiedContext quantified) {
      if (!operator(quantified.comparator()).equals(quantified.ALL() == null ? "=" : "<>")) {
        throw Nodes.unsupported("ANY or ALL other than = ANY and <> ALL", test);
      }
      return quantified.array() == null
          ? in(value, test, quantified.query(), null)
          : among(value, test, quantified.array(), null);
    } else if (test instanceof InContext in) {
      return in(value, test, in.query(), in.list());
    } else if (test instanceof IsContext is && (is.TRUE() != null || is.FALSE() != null)) {
      SqlNode truth = nodes.constant(is.TRUE() == null ? Literal.FALSE : Literal.TRUE, test);
      return nodes.call("IS NOT DISTINCT FROM", test, value, truth);
    } else if (test instanceof DistinctFromContext) {
      return withOperands("IS NOT DISTINCT FROM", value, test);
    } else if (test instanceof BetweenContext between) {
      return withOperands(
          between.SYMMETRIC() == null ? "BETWEEN" : "BETWEEN SYMMETRIC", value, test);
    } else if (test instanceof SimilarContext) {
      return withOperands("SIMILAR TO", value, test);
    } else if (test instanceof OverlapsContext overlaps) {
      return overlaps(members(value), members(expressions.visit(overlaps.value())), test);
    } else if (test instanceof LikeContext like) {
      return withOperands(
          like.REGEXP() == null ? like.operator.getText().toUpperCase(Locale.ROOT) : "RLIKE",
          value,
          test);
    } else if (test instanceof MatchContext match) {
      return withOperands(pattern(match.operator.getText().replace("!", "")), value, test);
    }
    return nodes.call("IS NULL", test, value);
  }

  /** NOT applies to each pattern, not to the whole. */
  private SqlNode likeSeveral(SqlNode value, LikeSeveralContext like) {
    String operator = like.operator.getText().toUpperCase(Locale.ROOT);
    return nodes.call(
        like.ALL() == null ? "OR" : "AND",
        like,
        expressions.all(like.list().expression()).stream()
            .map(pattern -> nodes.call(operator, like, value, pattern))
            .map(match -> like.NOT() == null ? match : nodes.call("NOT", like, match))
            .toList());
  }

  private SqlNode overlaps(List<SqlNode> first, List<SqlNode> second, TestContext at) {
    if (first.size() != 2 || second.size() != 2) {
      throw Nodes.error(
          ErrorCode.SYNTAX_ERROR, "Write (start, end) OVERLAPS (start, end)", at.getStart());
    }
    return nodes.call("OVERLAPS", at, first.get(0), first.get(1), second.get(0), second.get(1));
  }

  private static String pattern(String operator) {
    return switch (operator) {
      case "~~" -> "LIKE";
      case "~~*" -> "ILIKE";
      default -> operator;
    };
  }

  private static String operator(ComparatorContext comparator) {
    return switch (comparator.getText()) {
      case "==" -> "=";
      case "!=" -> "<>";
      case "<=>" -> "IS NOT DISTINCT FROM";
      default -> comparator.getText();
    };
  }

  private SqlNode withOperands(String name, SqlNode value, TestContext test) {
    return nodes.call(
        name, test, prepend(value, expressions.all(test.getRuleContexts(ValueContext.class))));
  }

  private SqlNode compare(String operator, TestContext at, SqlNode left, SqlNode right) {
    List<SqlNode> lefts = members(left);
    List<SqlNode> rights = members(right);
    if (lefts.size() == 1 && rights.size() == 1) {
      return nodes.call(operator, at, lefts.get(0), rights.get(0));
    }
    if (lefts.isEmpty() || lefts.size() != rights.size() || operator.startsWith("IS")) {
      return nodes.call(operator, at, left, right);
    }
    if (operator.equals("=") || operator.equals("<>")) {
      SqlNode same =
          nodes.call(
              "AND",
              at,
              IntStream.range(0, lefts.size())
                  .mapToObj(i -> ofMembers("=", at, lefts.get(i), rights.get(i)))
                  .toList());
      return operator.equals("=") ? same : nodes.call("NOT", at, same);
    }
    // The first pair that differs decides, as tools that page by key expect.
    int last = lefts.size() - 1;
    SqlNode result = ofMembers(operator, at, lefts.get(last), rights.get(last));
    for (int i = last - 1; i >= 0; i--) {
      SqlNode same = ofMembers("=", at, lefts.get(i), rights.get(i));
      result =
          nodes.call(
              "CASE", at, same, result, ofMembers(operator, at, lefts.get(i), rights.get(i)));
    }
    return result;
  }

  /** Compares one member of two rows. In Spark's, NULL equals itself and is the least value. */
  private SqlNode ofMembers(String operator, TestContext at, SqlNode left, SqlNode right) {
    if (nodes.language() == Language.QUERY) {
      return nodes.call(operator, at, left, right);
    }
    return operator.equals("=")
        ? nodes.call("IS NOT DISTINCT FROM", at, left, right)
        : nodes.call(
            "coalesce",
            at,
            nodes.call(operator, at, left, right),
            nodes.call(
                operator,
                at,
                nodes.call("IS NOT NULL", at, left),
                nodes.call("IS NOT NULL", at, right)));
  }

  /** Not even NULL is in an empty array, on which the engines disagree. */
  private SqlNode isElement(SqlNode value, SqlNode array, TestContext at) {
    SqlNode hasElements =
        nodes.call(
            ">", at, nodes.call("cardinality", at, array), nodes.constant(Literal.of(0), at));
    return nodes.call("AND", at, hasElements, nodes.call("array_contains", at, array, value));
  }

  /** The array in {@code = ANY (array)}, which the grammar takes for a call of the aggregate. */
  private Optional<SqlNode> computedArray(String operator, SqlNode right) {
    return nodes.language() == Language.QUERY
            && operator.equals("=")
            && right instanceof SqlCall call
            && call.operandCount() == 1
            && FormOperator.formOf(call.getOperator())
                .equals(Optional.of(new Form.Aggregation("any", false, false)))
        ? Optional.of(call.operand(0))
        : Optional.empty();
  }

  /** {@code outerType} is that of the elements, if an enclosing cast has named it. */
  private SqlNode among(
      SqlNode value, TestContext at, ArrayContext array, @Nullable TypeContext outerType) {
    TypeContext type = outerType == null ? array.type() : outerType;
    if (array.array() != null) {
      return among(value, at, array.array(), type);
    }
    if (array.text != null) {
      Form.Cast cast = type == null ? null : TypeNames.form(type, nodes.language());
      return nodes.form(
          new Form.Among(cast), at, List.of(value, nodes.constant(array.text, array)));
    }
    if (array.list() == null) {
      return nodes.constant(Literal.FALSE, at);
    }
    List<SqlNode> choices =
        expressions.all(array.list().expression()).stream()
            .map(choice -> type == null ? choice : TypeNames.cast(choice, type, array, nodes))
            .toList();
    return nodes.call("IN", at, prepend(value, choices));
  }

  private SqlNode in(
      SqlNode value, TestContext at, @Nullable QueryContext query, @Nullable ListContext list) {
    List<SqlNode> members = members(value);
    if (query != null) {
      SqlNode left =
          members.size() == 1
              ? members.get(0)
              : SqlStdOperatorTable.ROW.createCall(Nodes.position(at), members);
      return nodes.value(SqlStdOperatorTable.IN, at, List.of(left, queries.apply(query)));
    }
    List<SqlNode> choices = expressions.all(requireNonNull(list).expression());
    return Nodes.operandsOf(value, ROW).isEmpty()
        ? nodes.call("IN", at, prepend(value, choices))
        : nodes.call("OR", at, choices.stream().map(row -> compare("=", at, value, row)).toList());
  }

  private static List<SqlNode> members(SqlNode value) {
    return Nodes.operandsOf(value, ROW).orElse(List.of(value));
  }

  private static List<SqlNode> prepend(SqlNode first, List<SqlNode> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }
}
