package dev.quern.bi.catalog.translate;

import dev.quern.bi.catalog.tables.Quoting;
import dev.quern.bi.catalog.tables.Relation;
import dev.quern.bi.catalog.tables.SystemType;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.sql.Token;
import dev.quern.bi.type.PgType;
import dev.quern.model.table.DuckDbLike;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates operators, by PostgreSQL's precedence. */
record Operators(Context context) {
  private enum Level {
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    PATTERN,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    POSTFIX,
    SIGN
  }

  private static final int FEW_ALTERNATIVES = 32;
  private static final SystemType BOOL = SystemType.of(PgType.BOOL);

  Term expression() {
    return above(Level.NONE);
  }

  /** An expression that stops before keywords such as IN and AND. */
  Term operand() {
    return above(Level.PATTERN);
  }

  private Term above(Level floor) {
    return context.cursor.nested(
        () -> {
          Term left = prefixed();
          int alternatives = 0;
          for (Level level = nextLevel(); level.compareTo(floor) > 0; level = nextLevel()) {
            alternatives += level == Level.OR ? 1 : 0;
            left = infix(left, level);
          }
          // DuckDB's optimizer takes cubic time over a long OR, unless it cannot see it.
          return alternatives > FEW_ALTERNATIVES
              ? Term.of("coalesce(" + left.sql() + ", NULL)", BOOL)
              : left;
        });
  }

  private Term prefixed() {
    Cursor in = context.cursor;
    if (in.take("not")) {
      return Term.of("(NOT " + above(Level.NOT).sql() + ")", BOOL);
    } else if (in.isAtAny("-", "+")) {
      return Term.of("(" + in.next().value() + " " + above(Level.SIGN).sql() + ")");
    }
    return context.operands.operand();
  }

  private Level nextLevel() {
    Cursor in = context.cursor;
    Token token = in.peek(in.isAt("not") ? 1 : 0);
    if (token.kind() != Token.Kind.WORD && token.kind() != Token.Kind.SYMBOL) {
      return Level.NONE;
    }
    Level level =
        switch (token.value()) {
          case "or" -> Level.OR;
          case "and" -> Level.AND;
          case "is", "isnull", "notnull" -> Level.IS;
          case "=", "<>", "!=", "<", ">", "<=", ">=" -> Level.COMPARISON;
          case "between", "in", "like", "ilike", "similar" -> Level.PATTERN;
          case "||",
              "~",
              "~*",
              "!~",
              "!~*",
              "~~",
              "~~*",
              "!~~",
              "!~~*",
              "&",
              "|",
              "<<",
              ">>",
              "@>",
              "<@",
              "&&",
              "->",
              "->>" ->
              Level.OTHER;
          case "operator" -> in.peek(1).is("(") ? Level.OTHER : Level.NONE;
          case "+", "-" -> Level.SUM;
          case "*", "/", "%" -> Level.PRODUCT;
          case "^" -> Level.POWER;
          case "collate" -> Level.POSTFIX;
          case "at" -> in.peek(1).is("time") ? Level.POSTFIX : Level.NONE;
          default -> Level.NONE;
        };
    return in.isAt("not") && level != Level.PATTERN ? Level.NONE : level;
  }

  private Term infix(Term left, Level level) {
    Cursor in = context.cursor;
    String not = in.take("not") ? "!" : "";
    String operator = in.next().value();
    return switch (operator) {
      case "and", "or" -> Term.of(left.sql() + " " + operator + " " + above(level).sql(), BOOL);
      case "is" -> is(left);
      case "isnull", "notnull" -> Term.of("(" + left.sql() + " " + operator + ")", BOOL);
      case "between" -> negated(not, between(left));
      case "in" -> negated(not, in(left));
      case "similar" -> negated(not, similar(left));
      case "like" -> binary(left, not + "~~", level);
      case "ilike" -> binary(left, not + "~~*", level);
      case "operator" -> binary(left, in.parenthesized(this::qualifiedOperator), level);
      case "collate" -> {
        in.path();
        yield left;
      }
      case "at" -> {
        in.expect("time", "zone");
        yield Term.of("timezone(" + above(level).sql() + ", " + left.sql() + ")").named("timezone");
      }
      default -> binary(left, operator, level);
    };
  }

  private String qualifiedOperator() {
    Cursor in = context.cursor;
    in.take(Relation.PG_CATALOG, ".");
    if (in.peek(0).kind() != Token.Kind.SYMBOL || nextLevel() == Level.NONE) {
      throw in.unexpected();
    }
    return in.next().value();
  }

  private Term binary(Term left, String operator, Level level) {
    Cursor in = context.cursor;
    String quantifier = in.takeAny("any", "some", "all");
    if (!quantifier.isEmpty()) {
      return quantified(left, operator, quantifier.equals("all"));
    }
    Term right = above(level);
    if (operator.equals("||")) {
      return concatenation(left, right);
    }
    String escape = operator.contains("~~") && in.take("escape") ? operand().sql() : "'\\'";
    return Term.of(apply(fitted(left, right).sql(), operator, fitted(right, left).sql(), escape));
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

  /** A literal or parameter as the type of what it is compared with. */
  private Term fitted(Term term, Term other) {
    SystemType type = other.type();
    context.infer(term, type);
    return type != null && term.isUntyped() && (type.isArray() || type.isReference())
        ? context.casts.cast(term, type)
        : term;
  }

  private Term concatenation(Term left, Term right) {
    if (left.isArray() || right.isArray()) {
      return context
          .calls
          .apply("array_cat", List.of(asList(fitted(left, right)), asList(fitted(right, left))))
          .typed(left.isArray() ? left.type() : right.type());
    }
    return context.calls.apply(
        "textcat", List.of(context.casts.printed(left), context.casts.printed(right)));
  }

  private static Term asList(Term term) {
    return term.isArray() || term.type() == null ? term : Term.of("[" + term.sql() + "]");
  }

  private Term quantified(Term left, String operator, boolean isAll) {
    Cursor in = context.cursor;
    if (in.isAtSubquery() && !in.peek(1).is("(")) {
      return Term.of(
          "(%s %s %s %s)"
              .formatted(
                  left.sql(), operator, isAll ? "ALL" : "ANY", context.queries.subquery().sql()),
          BOOL);
    }
    Term array = in.parenthesized(this::expression);
    if (array.isUntyped()) {
      SystemType element = left.type();
      array =
          context.casts.cast(
              array,
              element == null || element.arrayOid() == 0
                  ? SystemType.of(PgType.TEXT_ARRAY)
                  : element.array());
    }
    // Not a subquery, which DuckDB cannot have in the condition of every outer join.
    if (isAll ? operator.equals("<>") || operator.equals("!=") : operator.equals("=")) {
      return negated(
          isAll ? "not" : "", "list_contains(%s, %s)".formatted(array.sql(), left.sql()));
    }
    String test = apply(left.sql(), operator, "\"#each\"", "'\\'");
    String count =
        isAll
            ? "len(list_filter(%s, lambda \"#each\": %s IS NOT TRUE)) = 0"
            : "len(list_filter(%s, lambda \"#each\": %s)) > 0";
    return Term.of("(" + count.formatted(array.sql(), test) + ")", BOOL);
  }

  private Term is(Term left) {
    Cursor in = context.cursor;
    String not = in.takeAny("not");
    String what =
        in.take("distinct", "from")
            ? "DISTINCT FROM " + above(Level.IS).sql()
            : in.takeAny("null", "true", "false", "unknown");
    if (what.isEmpty()) {
      throw in.unexpected();
    }
    return Term.of("(%s IS %s %s)".formatted(left.sql(), not, what), BOOL);
  }

  private String between(Term left) {
    Term low = fitted(operand(), left);
    context.cursor.expect("and");
    return "%s BETWEEN %s AND %s".formatted(left.sql(), low.sql(), fitted(operand(), left).sql());
  }

  private String in(Term left) {
    Cursor in = context.cursor;
    return left.sql()
        + " IN "
        + (in.isAtSubquery()
            ? context.queries.subquery().sql()
            : "("
                + Term.joined(in.parenthesized(() -> in.list(() -> fitted(expression(), left))))
                + ")");
  }

  private String similar(Term left) {
    context.cursor.expect("to");
    if (!(operand().constant() instanceof String pattern)) {
      throw new PgException(
          SqlState.FEATURE_NOT_SUPPORTED, "SIMILAR TO needs a constant pattern in a catalog query");
    }
    String regex =
        Pattern.compile("\\\\.|\\[[^]]*]?|[%_.^$]")
            .matcher(pattern)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        switch (found.group()) {
                          case "%" -> ".*";
                          case "_" -> ".";
                          case ".", "^", "$" -> "\\" + found.group();
                          default -> found.group();
                        }));
    return "regexp_full_match(%s, %s)".formatted(left.sql(), Quoting.text(regex));
  }

  private static Term negated(String not, String test) {
    return Term.of((not.isEmpty() ? "(" : "(NOT ") + test + ")", BOOL);
  }
}
