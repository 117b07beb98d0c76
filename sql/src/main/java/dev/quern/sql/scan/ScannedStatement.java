package dev.quern.sql.scan;

import dev.quern.sql.Language;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What the tokens of a statement say about it, whether or not it parses. */
public final class ScannedStatement {
  private static final Pattern DATE = Pattern.compile("'\\d{4}-(\\d\\d)-(\\d\\d)(.*)'");

  /** What a clause does with a constant. */
  enum Clause {
    COMPUTES,
    FILTERS,
    /** GROUP BY, HAVING and ORDER BY spell out again what the select list has. */
    REPEATS
  }

  private final SqlText sql;
  private final List<Lexeme> all;

  /** Leaves out the qualifiers of names, so that {@code o.amount} reads as {@code amount}. */
  private final List<Lexeme> words = new ArrayList<>();

  private final List<Clause> clauses = new ArrayList<>();
  private final BitSet filterValues = new BitSet();

  public ScannedStatement(String text) {
    this.sql = SqlText.of(text, Language.QUERY);
    this.all = sql.tokens().stream().map(Lexeme::of).toList();
    Deque<Clause> outer = new ArrayDeque<>();
    Clause clause = Clause.COMPUTES;
    for (int i = 0; i < all.size(); i++) {
      Lexeme word = all.get(i);
      if (isQualifier(i)) {
        continue;
      }
      if (word.is("(")) {
        outer.push(clause);
      } else if (word.is(")") && !outer.isEmpty()) {
        clause = outer.pop();
      } else if (word.isWord() && !is(words.size() - 2, "filter")) {
        clause =
            switch (word.value()) {
              case "select" -> Clause.COMPUTES;
              case "where", "limit", "offset" -> Clause.FILTERS;
              case "group", "order", "having" -> Clause.REPEATS;
              default -> clause;
            };
      }
      filterValues.set(
          words.size(),
          clause == Clause.FILTERS && word.isConstant() && takesValue(words.size() - 1));
      words.add(word);
      clauses.add(clause);
    }
  }

  private boolean isQualifier(int index) {
    return all.get(index).is(".")
        || (all.get(index).isName() && index + 1 < all.size() && all.get(index + 1).is("."));
  }

  private boolean takesValue(int before) {
    if (is(before, "(") && is(before - 1, "cast", "date")) {
      return takesValue(before - 2);
    } else if (is(before, "date", "timestamp", "-")) {
      return takesValue(before - 1);
    }
    return is(before, "=", "<>", "!=", "<", "<=", ">", ">=")
        || is(before, "between", "and", "like", "ilike", "limit", "offset", "interval")
        || (is(before, "(") && is(before - 1, "in"))
        || (is(before, ",") && before > 0 && filterValues.get(before - 1));
  }

  public SqlText sql() {
    return sql;
  }

  /** Returns whether the name occurs, in any case, other than as a qualifier. */
  public boolean mentions(String name) {
    return words.stream().anyMatch(word -> word.isName() && word.value().equalsIgnoreCase(name));
  }

  public boolean calls(String function) {
    return IntStream.range(0, words.size()).anyMatch(i -> is(i, function) && is(i + 1, "("));
  }

  /** Returns the names of the functions that are called, in lower case. Keywords are left out. */
  public List<String> calledFunctions() {
    return IntStream.range(0, words.size())
        .filter(i -> words.get(i).token().getType() == SqlLexer.WORD && is(i + 1, "("))
        // After these, the parenthesis opens a list of columns or the size of a type.
        .filter(i -> !is(i - 1, "with", "as", ")", "::"))
        .mapToObj(i -> words.get(i).value())
        .distinct()
        .toList();
  }

  /**
   * Returns a text that is the same for statements that differ only in comments, blanks and the
   * values that they filter by.
   */
  public String fingerprint() {
    var fingerprint = new StringBuilder();
    int next = 0;
    for (int i = 0; i < words.size(); i++) {
      Lexeme word = words.get(i);
      int place = word.token().getTokenIndex();
      boolean isMoreOfList =
          (word.is(",") && isFilterValue(i + 1)) || (is(i - 1, ",") && isFilterValue(i));
      if (!isMoreOfList) {
        all.subList(next, place).forEach(qualifier -> fingerprint.append(qualifier.value()));
        String value = isFilterValue(i) ? alignment(word) : word.value();
        fingerprint.append(word.token().getType()).append(':').append(value).append(' ');
      }
      next = place + 1;
    }
    return fingerprint.toString();
  }

  /** A date's value matters only for whether a day, month or year may start or end with it. */
  private static String alignment(Lexeme value) {
    Matcher date = DATE.matcher(value.value());
    if (!date.matches()) {
      return "";
    }
    int day = Integer.parseInt(date.group(2));
    return (day == 1 || day >= 28 ? date.group(1) + day : "") + date.group(3).matches("[ T0:.]*");
  }

  List<Lexeme> words() {
    return words;
  }

  /** Returns whether there is a word at the index, and it is one of these keywords or symbols. */
  boolean is(int index, String... choices) {
    return index >= 0 && index < words.size() && words.get(index).is(choices);
  }

  Clause clause(int index) {
    return clauses.get(index);
  }

  /** Returns whether the word is a constant that rows are compared with, or a row limit. */
  boolean isFilterValue(int index) {
    return filterValues.get(index);
  }
}
