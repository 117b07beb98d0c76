package dev.quern.rewriter.syntax;

import static java.util.Objects.requireNonNullElse;

import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.SqlErrors;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.ArrayContext;
import dev.quern.sql.SqlParser.BetweenContext;
import dev.quern.sql.SqlParser.CastContext;
import dev.quern.sql.SqlParser.ComparatorContext;
import dev.quern.sql.SqlParser.ComparisonContext;
import dev.quern.sql.SqlParser.ConstantContext;
import dev.quern.sql.SqlParser.DistinctFromContext;
import dev.quern.sql.SqlParser.InContext;
import dev.quern.sql.SqlParser.IsContext;
import dev.quern.sql.SqlParser.LikeContext;
import dev.quern.sql.SqlParser.ListContext;
import dev.quern.sql.SqlParser.MatchContext;
import dev.quern.sql.SqlParser.OverlapsContext;
import dev.quern.sql.SqlParser.PostfixCastContext;
import dev.quern.sql.SqlParser.PredicateContext;
import dev.quern.sql.SqlParser.QuantifiedContext;
import dev.quern.sql.SqlParser.QueryContext;
import dev.quern.sql.SqlParser.SimilarContext;
import dev.quern.sql.SqlParser.TypeContext;
import dev.quern.sql.SqlParser.ValueContext;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds the predicates that follow a value: comparisons, IS, IN, BETWEEN and patterns. */
final class PredicateBuilder {
  /**
   * Names a call that holds several values in parentheses. Only comparisons and IN take it apart.
   */
  static final String ROW = "ROW";

  private final NodeFactory nodes;
  private final ExpressionBuilder expressions;

  PredicateBuilder(NodeFactory nodes, ExpressionBuilder expressions) {
    this.nodes = nodes;
    this.expressions = expressions;
  }

  SqlNode apply(SqlNode value, PredicateContext predicate) {
    if (predicate instanceof QuantifiedContext quantified) {
      return quantified(value, quantified);
    }
    SqlNode positive = positive(value, predicate);
    return isNegated(predicate) ? nodes.call("NOT", predicate, positive) : positive;
  }

  private static boolean isNegated(PredicateContext predicate) {
    boolean hasNot = predicate.getToken(SqlLexer.NOT, 0) != null;
    if (predicate instanceof DistinctFromContext) {
      return !hasNot;
    }
    return hasNot
        || predicate.getToken(SqlLexer.NOTNULL, 0) != null
        || (predicate instanceof MatchContext match && match.operator.getText().startsWith("!"));
  }

  private SqlNode positive(SqlNode value, PredicateContext predicate) {
    if (predicate instanceof ComparisonContext comparison) {
      SqlNode other = expressions.visit(comparison.value());
      return compare(operator(comparison.comparator()), predicate, value, other);
    } else if (predicate instanceof InContext in) {
      return in.query() == null ? inList(value, in) : inQuery(value, in, in.query());
    } else if (predicate instanceof IsContext is && (is.TRUE() != null || is.FALSE() != null)) {
      SqlNode truth = nodes.constant(Literal.of(is.TRUE() != null), predicate);
      return nodes.call("IS NOT DISTINCT FROM", predicate, value, truth);
    } else if (predicate instanceof DistinctFromContext) {
      return withOperands("IS NOT DISTINCT FROM", value, predicate);
    } else if (predicate instanceof BetweenContext between) {
      return withOperands(
          between.SYMMETRIC() == null ? "BETWEEN" : "BETWEEN SYMMETRIC", value, predicate);
    } else if (predicate instanceof SimilarContext) {
      return withOperands("SIMILAR TO", value, predicate);
    } else if (predicate instanceof OverlapsContext overlaps) {
      return overlaps(members(value), members(expressions.visit(overlaps.value())), predicate);
    } else if (predicate instanceof LikeContext like) {
      String operator = like.operator.getText().toUpperCase(Locale.ROOT);
      return withOperands(like.REGEXP() == null ? operator : "RLIKE", value, predicate);
    } else if (predicate instanceof MatchContext match) {
      return withOperands(pattern(match.operator.getText().replace("!", "")), value, predicate);
    }
    return nodes.call("IS NULL", predicate, value);
  }

  private SqlNode quantified(SqlNode value, QuantifiedContext at) {
    if (at.like != null
        && at.query() == null
        && ParseTrees.unwrap(at.expression()) instanceof ArrayContext array
        && array.list() != null) {
      return likeSeveral(value, at, array.list());
    }
    String operator = at.comparator() == null ? "" : operator(at.comparator());
    boolean isMembership = operator.equals(at.ALL() == null ? "=" : "<>");
    WrittenArray array = at.query() == null ? WrittenArray.of(at.expression(), null) : null;
    if (at.query() == null && array == null && at.comparator() != null && at.ALL() == null) {
      SqlNode operand = expressions.visit(at.expression());
      if (isMembership && at.ANY() != null && nodes.isQuery()) {
        return isElement(value, operand, at);
      }
      // ANY and SOME are also the names of an aggregate.
      Form aggregate = new Form.Aggregation(at.ANY() == null ? "some" : "any", false, false);
      return compare(operator, at, value, nodes.form(aggregate, at, operand));
    }
    if (!isMembership) {
      throw SqlErrors.unsupported("ANY or ALL other than = ANY and <> ALL", at);
    }
    if (at.query() == null && array == null) {
      throw SqlErrors.unsupported("ALL of a computed array", at);
    }
    SqlNode isMember = array == null ? inQuery(value, at, at.query()) : inArray(value, at, array);
    return at.ALL() == null ? isMember : nodes.call("NOT", at, isMember);
  }

  /** NOT applies to each pattern, not to the whole. */
  private SqlNode likeSeveral(SqlNode value, QuantifiedContext like, ListContext patterns) {
    String operator = like.like.getText().toUpperCase(Locale.ROOT);
    return nodes.call(
        like.ALL() == null ? "OR" : "AND",
        like,
        expressions.all(patterns.expression()).stream()
            .map(pattern -> nodes.call(operator, like, value, pattern))
            .map(match -> like.NOT() == null ? match : nodes.call("NOT", like, match))
            .toList());
  }

  private SqlNode overlaps(List<SqlNode> first, List<SqlNode> second, PredicateContext at) {
    if (first.size() != 2 || second.size() != 2) {
      throw SqlErrors.at(
          at.getStart(), ErrorCode.SYNTAX_ERROR, "Write (start, end) OVERLAPS (start, end)");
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

  private SqlNode withOperands(String name, SqlNode value, PredicateContext predicate) {
    List<SqlNode> others = expressions.all(predicate.getRuleContexts(ValueContext.class));
    return nodes.call(name, predicate, MoreLists.concat(List.of(value), others));
  }

  private SqlNode compare(String operator, PredicateContext at, SqlNode left, SqlNode right) {
    List<SqlNode> lefts = members(left);
    List<SqlNode> rights = members(right);
    if (lefts.size() == 1 && rights.size() == 1) {
      return nodes.call(operator, at, lefts.get(0), rights.get(0));
    }
    if (lefts.isEmpty() || lefts.size() != rights.size() || operator.startsWith("IS")) {
      return nodes.call(operator, at, left, right);
    }
    BiFunction<String, Integer, SqlNode> pair =
        (test, i) -> ofMembers(test, at, lefts.get(i), rights.get(i));
    if (operator.equals("=") || operator.equals("<>")) {
      Stream<SqlNode> pairs = IntStream.range(0, lefts.size()).mapToObj(i -> pair.apply("=", i));
      SqlNode same = nodes.call("AND", at, pairs.toList());
      return operator.equals("=") ? same : nodes.call("NOT", at, same);
    }
    // The first pair that differs decides, as tools that page by key expect.
    SqlNode result = pair.apply(operator, lefts.size() - 1);
    for (int i = lefts.size() - 2; i >= 0; i--) {
      result = nodes.call("CASE", at, pair.apply("=", i), result, pair.apply(operator, i));
    }
    return result;
  }

  /** Compares one member of two rows. In Spark, NULL equals itself and is the least value. */
  private SqlNode ofMembers(String operator, PredicateContext at, SqlNode left, SqlNode right) {
    SqlNode plain = nodes.call(operator, at, left, right);
    if (nodes.isQuery()) {
      return plain;
    } else if (operator.equals("=")) {
      return nodes.call("IS NOT DISTINCT FROM", at, left, right);
    }
    List<SqlNode> known =
        Stream.of(left, right).map(side -> nodes.call("IS NOT NULL", at, side)).toList();
    return nodes.call("coalesce", at, plain, nodes.call(operator, at, known));
  }

  /** Tests for an empty array first, because engines disagree on whether NULL is in one. */
  private SqlNode isElement(SqlNode value, SqlNode array, PredicateContext at) {
    SqlNode size = nodes.call("cardinality", at, array);
    SqlNode hasElements = nodes.call(">", at, size, nodes.constant(Literal.of(0), at));
    return nodes.call("AND", at, hasElements, nodes.call("array_contains", at, array, value));
  }

  private SqlNode inArray(SqlNode value, PredicateContext at, WrittenArray array) {
    TypeContext type = array.elementType();
    if (!(array.node() instanceof ArrayContext elements)) {
      Form.Cast cast = type == null ? null : TypeNames.form(type, nodes);
      SqlNode text = nodes.constant(array.node().getStart(), array.node());
      return nodes.form(new Form.InArray(cast), at, value, text);
    }
    if (elements.list() == null) {
      return nodes.constant(Literal.FALSE, at);
    }
    List<SqlNode> choices =
        expressions.all(elements.list().expression()).stream()
            .map(choice -> type == null ? choice : TypeNames.cast(choice, type, elements, nodes))
            .toList();
    return nodes.call("IN", at, MoreLists.concat(List.of(value), choices));
  }

  private SqlNode inQuery(SqlNode value, PredicateContext at, QueryContext query) {
    List<SqlNode> members = members(value);
    SqlNode left =
        members.size() == 1
            ? members.get(0)
            : SqlStdOperatorTable.ROW.createCall(NodeFactory.position(at), members);
    return nodes.value(SqlStdOperatorTable.IN, at, List.of(left, expressions.query(query)));
  }

  private SqlNode inList(SqlNode value, InContext at) {
    List<SqlNode> choices = expressions.all(at.list().expression());
    return NodeFactory.operandsOf(value, ROW).isEmpty()
        ? nodes.call("IN", at, MoreLists.concat(List.of(value), choices))
        : nodes.call("OR", at, choices.stream().map(row -> compare("=", at, value, row)).toList());
  }

  private static List<SqlNode> members(SqlNode value) {
    return NodeFactory.operandsOf(value, ROW).orElse(List.of(value));
  }

  /** An array that the text spells out, as {@code ARRAY[...]}, a string or a parameter. */
  private record WrittenArray(ParserRuleContext node, @Nullable TypeContext elementType) {
    /** Returns null for any other expression. The outermost cast decides the type. */
    static @Nullable WrittenArray of(ParserRuleContext expression, @Nullable TypeContext type) {
      ParserRuleContext node = ParseTrees.unwrap(expression);
      if (node instanceof PostfixCastContext cast && cast.type().array != null) {
        return of(cast.value(), requireNonNullElse(type, cast.type()));
      } else if (node instanceof CastContext cast
          && cast.CAST() != null
          && cast.type().array != null) {
        return of(cast.expression(), requireNonNullElse(type, cast.type()));
      }
      boolean isWritten =
          (node instanceof ArrayContext array && array.query() == null)
              || (node instanceof ConstantContext constant
                  && (constant.STRING() != null || constant.PARAMETER() != null));
      return isWritten ? new WrittenArray(node, type) : null;
    }
  }
}
