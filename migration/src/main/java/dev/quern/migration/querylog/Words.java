package dev.quern.migration.querylog;

import dev.quern.bi.sql.Lexer;
import dev.quern.bi.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A statement's tokens without the qualifiers of names, and the clause that each is in. */
final class Words {
  private static final Set<String> BEFORE_VALUE =
      Set.of(
          "=",
          "<>",
          "!=",
          "<",
          "<=",
          ">",
          ">=",
          "between",
          "and",
          "like",
          "ilike",
          "limit",
          "offset",
          "interval");
  private static final Pattern DATE = Pattern.compile("\\d{4}-(\\d\\d)-(\\d\\d)(.*)");

  /** What a clause does with a constant. */
  enum Clause {
    COMPUTES,
    FILTERS,
    /** GROUP BY and ORDER BY spell out again what the select list has. */
    REPEATS
  }

  final String sql;
  final List<Token> tokens = new ArrayList<>();
  private final List<Clause> clauses = new ArrayList<>();
  private final BitSet filterValues = new BitSet();

  /** Throws {@link PgException} if a quote or comment is left open. */
  Words(String sql) {
    this.sql = sql;
    List<Token> all = Lexer.tokens(sql).stream().flatMap(Words::withMarkAsParameter).toList();
    Deque<Clause> outer = new ArrayDeque<>();
    Clause clause = Clause.COMPUTES;
    for (int i = 0; i < all.size(); i++) {
      Token token = all.get(i);
      if (token.is(".") || (token.isName() && i + 1 < all.size() && all.get(i + 1).is("."))) {
        continue;
      }
      if (token.is("(")) {
        outer.push(clause);
      } else if (token.is(")") && !outer.isEmpty()) {
        clause = outer.pop();
      } else if (token.kind() == Token.Kind.WORD && !is(tokens.size() - 2, "filter")) {
        clause =
            switch (token.value()) {
              case "select" -> Clause.COMPUTES;
              case "where", "limit", "offset" -> Clause.FILTERS;
              case "group", "order", "having" -> Clause.REPEATS;
              default -> clause;
            };
      }
      filterValues.set(
          tokens.size(),
          clause == Clause.FILTERS && isConstant(token) && takesValue(tokens.size() - 1));
      tokens.add(token);
      clauses.add(clause);
    }
  }

  /** To the lexer, JDBC's {@code ?} is an operator or the end of one. */
  private static Stream<Token> withMarkAsParameter(Token token) {
    if (token.kind() != Token.Kind.SYMBOL || !token.value().endsWith("?")) {
      return Stream.of(token);
    }
    int mark = token.end() - 1;
    return Stream.of(
            new Token(Token.Kind.SYMBOL, token.value().replace("?", ""), token.start(), mark),
            new Token(Token.Kind.PARAMETER, "?", mark, token.end()))
        .filter(part -> part.start() < part.end());
  }

  private boolean takesValue(int before) {
    if (is(before, "(") && (is(before - 1, "cast") || is(before - 1, "date"))) {
      return takesValue(before - 2);
    } else if (is(before, "date") || is(before, "timestamp") || is(before, "-")) {
      return takesValue(before - 1);
    }
    return BEFORE_VALUE.stream().anyMatch(word -> is(before, word))
        || (is(before, "(") && is(before - 1, "in"))
        || (is(before, ",") && before > 0 && filterValues.get(before - 1));
  }

  static boolean isConstant(Token token) {
    return !token.isName() && token.kind() != Token.Kind.SYMBOL;
  }

  boolean is(int index, String text) {
    return index >= 0 && index < tokens.size() && tokens.get(index).is(text);
  }

  Clause clause(int index) {
    return clauses.get(index);
  }

  /** Whether it is a constant that rows are compared with, or a row limit. */
  boolean isFilterValue(int index) {
    return filterValues.get(index);
  }

  boolean isQuery() {
    return is(0, "select") || is(0, "with") || is(0, "(");
  }

  boolean calls(String function) {
    return IntStream.range(0, tokens.size()).anyMatch(i -> is(i, function) && is(i + 1, "("));
  }

  boolean mentions(String name) {
    return tokens.stream()
        .anyMatch(token -> token.isName() && token.value().equalsIgnoreCase(name));
  }

  /** The statement without its comments, and with no more of its filter values than shapes it. */
  String pattern() {
    var pattern = new StringBuilder();
    int end = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean isMoreOfList =
          (token.is(",") && isFilterValue(i + 1)) || (is(i - 1, ",") && isFilterValue(i));
      if (!isMoreOfList) {
        String gap = sql.substring(end, token.start());
        pattern.append(gap.endsWith(".") ? gap.strip() : "");
        pattern
            .append(token.kind().name().charAt(0))
            .append(isFilterValue(i) ? kindOf(token) : token.value())
            .append(' ');
      }
      end = token.end();
    }
    return pattern.toString();
  }

  /** Of a time, what counts is whether a day, month or year may start or end with it. */
  private static String kindOf(Token value) {
    Matcher date = DATE.matcher(value.value());
    if (!date.matches()) {
      return "";
    }
    int day = Integer.parseInt(date.group(2));
    return (day == 1 || day >= 28 ? date.group(1) + day : "") + date.group(3).matches("[ T0:.]*");
  }
}
