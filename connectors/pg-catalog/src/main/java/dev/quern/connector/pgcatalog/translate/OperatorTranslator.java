package dev.quern.connector.pgcatalog.translate;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.catalog.tables.PgQuoting;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.type.PgType;
import dev.quern.connector.duckdb.dialect.DuckDbLike;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlParser.BetweenContext;
import dev.quern.sql.SqlParser.CallContext;
import dev.quern.sql.SqlParser.ComparatorContext;
import dev.quern.sql.SqlParser.ComparisonContext;
import dev.quern.sql.SqlParser.DistinctFromContext;
import dev.quern.sql.SqlParser.ExpressionContext;
import dev.quern.sql.SqlParser.InContext;
import dev.quern.sql.SqlParser.IsContext;
import dev.quern.sql.SqlParser.LikeContext;
import dev.quern.sql.SqlParser.MatchContext;
import dev.quern.sql.SqlParser.NullTestContext;
import dev.quern.sql.SqlParser.PredicateContext;
import dev.quern.sql.SqlParser.QualifiedOperatorContext;
import dev.quern.sql.SqlParser.QuantifiedContext;
import dev.quern.sql.SqlParser.SimilarContext;
import dev.quern.sql.SqlParser.ValueContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Translates binary operators, and predicates such as IN, LIKE and IS NULL. */
record OperatorTranslator(TranslationContext context) {
  private static final SystemType BOOL = SystemType.of(PgType.BOOL);
  private static final String DEFAULT_ESCAPE = "'\\'";
  private static final Pattern SIMILAR_SYNTAX = Pattern.compile("\\\\.|\\[[^]]*]?|[%_.^$]");
  private static final Set<String> OPERATORS =
      Set.of(
          "= <> != < > <= >= + - * / % ^ || & | << >> @> <@ && -> ->> ~ ~* !~ !~* ~~ ~~* !~~ !~~*"
              .split(" ", -1));

  private enum Precedence {
    NONE,
    IS,
    COMPARISON,
    PATTERN
  }

  /**
   * Applies the predicates that follow a value. The tree lists them from left to right, but in
   * PostgreSQL {@code a = b LIKE c} means {@code a = (b LIKE c)}.
   */
  Fragment predicates(Fragment value, List<PredicateContext> predicates) {
    return applyAbove(Precedence.NONE, value, new ArrayDeque<>(predicates));
  }

  private Fragment applyAbove(Precedence floor, Fragment value, Deque<PredicateContext> pending) {
    Fragment left = value;
    while (!pending.isEmpty() && precedence(pending.getFirst()).compareTo(floor) > 0) {
      PredicateContext next = pending.pop();
      if (next instanceof ComparisonContext comparison) {
        Fragment right =
            applyAbove(Precedence.COMPARISON, context.translate(comparison.value()), pending);
        left = binary(left, known(comparison.comparator().getText(), comparison), right);
      } else if (next instanceof DistinctFromContext distinct) {
        Fragment right = applyAbove(Precedence.IS, context.translate(distinct.value()), pending);
        left = negated(distinct.NOT() != null, left.sql() + " IS DISTINCT FROM " + right.sql());
      } else {
        left = predicate(left, next);
      }
    }
    return left;
  }

  private static Precedence precedence(PredicateContext predicate) {
    if (predicate.getStart().getType() == SqlLexer.IS || predicate instanceof NullTestContext) {
      return Precedence.IS;
    }
    return predicate.getChild(0) instanceof ComparatorContext
        ? Precedence.COMPARISON
        : Precedence.PATTERN;
  }

  private Fragment predicate(Fragment left, PredicateContext predicate) {
    boolean not = predicate.getToken(SqlLexer.NOT, 0) != null;
    if (predicate instanceof IsContext is) {
      return negated(not, left.sql() + " IS " + is.getStop().getText());
    } else if (predicate instanceof NullTestContext test) {
      return negated(test.NOTNULL() != null, left.sql() + " IS NULL");
    } else if (predicate instanceof BetweenContext between && between.SYMMETRIC() == null) {
      String low = operand(between.value(0), left);
      String high = operand(between.value(1), left);
      return negated(not, left.sql() + " BETWEEN " + low + " AND " + high);
    } else if (predicate instanceof InContext in) {
      return negated(not, left.sql() + " IN " + choices(left, in));
    } else if (predicate instanceof SimilarContext similar && similar.ESCAPE() == null) {
      return negated(not, similar(left, context.translate(similar.value(0))));
    } else if (predicate instanceof LikeContext like
        && like.RLIKE() == null
        && like.REGEXP() == null) {
      String escape = like.ESCAPE() == null ? DEFAULT_ESCAPE : context.sql(like.value(1));
      return applyFitted(left, like(not, like.operator), context.translate(like.value(0)), escape);
    } else if (predicate instanceof MatchContext match) {
      return binary(left, match.operator.getText(), match.value());
    } else if (predicate instanceof QuantifiedContext quantified) {
      return quantified(left, quantified);
    }
    throw context.unsupported("This form of " + predicate.getStart().getText(), predicate);
  }

  Fragment binary(Fragment left, String operator, ValueContext right) {
    return binary(left, known(operator, right), context.translate(right));
  }

  /** The grammar takes {@code ANY (array)} after {@code OPERATOR(...)} for a call. */
  Fragment qualified(Fragment left, QualifiedOperatorContext operator, ValueContext right) {
    if (right.getChild(0) instanceof CallContext call
        && (call.ANY() != null || call.SOME() != null)
        && call.getChildCount() == 4
        && call.list() != null
        && call.list().getChildCount() == 1) {
      return overArray(left, symbol(operator), false, call.list().expression(0));
    }
    return binary(left, symbol(operator), right);
  }

  private Fragment binary(Fragment left, String operator, Fragment right) {
    return operator.equals("||")
        ? concatenation(left, right)
        : applyFitted(left, operator, right, DEFAULT_ESCAPE);
  }

  private Fragment applyFitted(Fragment left, String operator, Fragment right, String escape) {
    return Fragment.of(
        apply(fitted(left, right).sql(), operator, fitted(right, left).sql(), escape));
  }

  private String known(String operator, ParserRuleContext at) {
    if (!OPERATORS.contains(operator)) {
      throw context.unsupported("The operator " + operator, at);
    }
    return operator;
  }

  private String symbol(QualifiedOperatorContext operator) {
    if (operator.name() != null && !Quoting.name(operator.name()).equals(SystemTable.PG_CATALOG)) {
      throw context.unsupported("An operator of another schema", operator);
    }
    return known(operator.getChild(operator.getChildCount() - 2).getText(), operator);
  }

  private static String like(boolean not, Token keyword) {
    return (not ? "!" : "") + (keyword.getType() == SqlLexer.LIKE ? "~~" : "~~*");
  }

  private static String apply(String left, String operator, String right, String escape) {
    if (operator.startsWith("!~")) {
      return "(NOT " + apply(left, operator.substring(1), right, escape) + ")";
    }
    return switch (operator) {
      // DuckDB's ~ must match the whole text, and its LIKE has no escape by default.
      // It would turn an expression outside a group into a LIKE, which backtracks.
      case "~" -> "regexp_matches(%s, '(' || %s || ')')".formatted(left, right);
      case "~*" -> "regexp_matches(%s, '(' || %s || ')', 'i')".formatted(left, right);
      case "~~" -> DuckDbLike.sql(left, right, escape);
      case "~~*" ->
          DuckDbLike.sql("lower(" + left + ")", "lower(" + right + ")", "lower(" + escape + ")");
      case "/" -> "(%s // %s)".formatted(left, right);
      default -> "(%s %s %s)".formatted(left, operator, right);
    };
  }

  /** Gives a literal or parameter the type of what it is compared with. */
  private Fragment fitted(Fragment term, Fragment other) {
    SystemType type = other.type();
    context.infer(term, type);
    return type != null && term.isUntyped() && (type.isArray() || type.isReference())
        ? context.casts.cast(term, type)
        : term;
  }

  private Fragment concatenation(Fragment left, Fragment right) {
    if (left.isArray() || right.isArray()) {
      var lists = List.of(asList(fitted(left, right)), asList(fitted(right, left)));
      return context.calls.apply("array_cat", lists).typed((left.isArray() ? left : right).type());
    }
    return context.calls.apply(
        "textcat", List.of(context.casts.printed(left), context.casts.printed(right)));
  }

  private static Fragment asList(Fragment term) {
    return term.isArray() || term.type() == null ? term : Fragment.of("[" + term.sql() + "]");
  }

  private String operand(ParserRuleContext written, Fragment other) {
    return fitted(context.translate(written), other).sql();
  }

  private String choices(Fragment left, InContext in) {
    return in.query() != null
        ? context.queries.subquery(in.query()).sql()
        : in.list().expression().stream()
            .map(choice -> operand(choice, left))
            .collect(joining(", ", "(", ")"));
  }

  private Fragment quantified(Fragment left, QuantifiedContext quantified) {
    String operator;
    if (quantified.like != null) {
      operator = like(quantified.NOT() != null, quantified.like);
    } else if (quantified.qualifiedOperator() != null) {
      operator = symbol(quantified.qualifiedOperator());
    } else {
      operator = known(quantified.getStart().getText(), quantified);
    }
    boolean isAll = quantified.ALL() != null;
    if (quantified.query() == null) {
      return overArray(left, operator, isAll, quantified.expression());
    }
    String query = context.queries.subquery(quantified.query()).sql();
    return Fragment.of(
        "(%s %s %s %s)".formatted(left.sql(), operator, isAll ? "ALL" : "ANY", query), BOOL);
  }

  /** Uses no subquery, which DuckDB cannot have in the condition of every outer join. */
  private Fragment overArray(
      Fragment left, String operator, boolean isAll, ExpressionContext written) {
    Fragment array = context.translate(written);
    if (array.isUntyped()) {
      array = context.casts.cast(array, Fragment.arrayOf(left.type()));
    }
    if (isAll ? operator.equals("<>") || operator.equals("!=") : operator.equals("=")) {
      return negated(isAll, "list_contains(%s, %s)".formatted(array.sql(), left.sql()));
    }
    String test = apply(left.sql(), operator, "\"#each\"", DEFAULT_ESCAPE);
    String count =
        isAll
            ? "len(list_filter(%s, lambda \"#each\": %s IS NOT TRUE)) = 0"
            : "len(list_filter(%s, lambda \"#each\": %s)) > 0";
    return Fragment.of("(" + count.formatted(array.sql(), test) + ")", BOOL);
  }

  private static String similar(Fragment left, Fragment right) {
    if (!(right.constant() instanceof String pattern)) {
      throw new PgException(
          SqlState.FEATURE_NOT_SUPPORTED, "SIMILAR TO needs a constant pattern in a catalog query");
    }
    String regex = SIMILAR_SYNTAX.matcher(pattern).replaceAll(found -> inRegex(found.group()));
    return "regexp_full_match(%s, %s)".formatted(left.sql(), PgQuoting.text(regex));
  }

  private static String inRegex(String similar) {
    return switch (similar) {
      case "%" -> ".*";
      case "_" -> ".";
      case ".", "^", "$" -> Matcher.quoteReplacement("\\" + similar);
      default -> Matcher.quoteReplacement(similar);
    };
  }

  private static Fragment negated(boolean not, String test) {
    return Fragment.of((not ? "(NOT " : "(") + test + ")", BOOL);
  }
}
