package dev.quern.sql.scan;

import dev.quern.sql.SqlLexer;
import dev.quern.sql.scan.ScannedStatement.Clause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts constants back where a log has placeholders. {@code pg_stat_statements} takes out every
 * constant, even from {@code SUM(price * (1 - discount))} and {@code INTERVAL '1 day'}. Each is
 * guessed from the known expression that has the most tokens in common around the same place.
 */
public final class PlaceholderFiller {
  /** Among equally good guesses the finest unit of time is taken, since it serves the others. */
  private static final List<String> FINEST_LAST =
      List.of("year", "quarter", "month", "week", "day", "hour", "minute");

  /** These are in too many expressions to show that two are alike. */
  private static final Set<String> COMMON_WORDS =
      Set.of(
          "case", "when", "then", "else", "end", "and", "or", "not", "in", "as", "sum", "count",
          "filter", "where");

  /** A statement in which {@code open} placeholders are left, numbered from 1. */
  public record Filled(String sql, int open) {}

  /** A place in an expression, and the text to write for a placeholder in a similar place. */
  private record Example(ScannedStatement expression, int index, String text) {}

  private final ScannedStatement statement;
  private final List<Example> computed = new ArrayList<>();
  private final List<Example> filtering = new ArrayList<>();
  private final List<Example> selected = new ArrayList<>();
  private int open;

  private PlaceholderFiller(ScannedStatement statement) {
    this.statement = statement;
  }

  /**
   * Fills the placeholders whose constants can be guessed, or that the grammar does not allow.
   *
   * @param computed expressions that the statement may select or group by
   * @param filters conditions that the statement may filter by
   */
  public static Filled fill(
      ScannedStatement statement, List<String> computed, List<String> filters) {
    var filler = new PlaceholderFiller(statement);
    if (statement.words().stream().anyMatch(PlaceholderFiller::isPlaceholder)) {
      computed.forEach(expression -> learn(expression, filler.computed));
      filters.forEach(condition -> learn(condition, filler.filtering));
      filler.computed.sort(Comparator.comparingInt(example -> -fineness(example.text())));
    }
    return filler.fill();
  }

  private static int fineness(String unit) {
    return FINEST_LAST.indexOf(unit.replace("'", "").toLowerCase(Locale.ROOT));
  }

  private static void learn(String text, List<Example> examples) {
    var expression = new ScannedStatement(text);
    // A string with Spark's escapes reads as an open quote, and would be no use in a query.
    if (expression.sql().unclosed().isPresent()) {
      return;
    }
    List<Lexeme> words = expression.words();
    for (int i = 0; i < words.size(); i++) {
      Lexeme word = words.get(i);
      if (isUnit(expression, i) && expression.is(i + 1, "(") && expression.is(i + 3, ")")) {
        String column = words.get(i + 2).token().getText();
        learn("extract(%s from %s)".formatted(word.value(), column), examples);
      } else if (word.isConstant() || (expression.is(i - 2, "extract") && word.isName())) {
        examples.add(new Example(expression, i, word.token().getText()));
      }
    }
  }

  private static boolean isUnit(ScannedStatement statement, int index) {
    return FINEST_LAST.stream().anyMatch(unit -> statement.is(index, unit));
  }

  private static boolean isPlaceholder(Lexeme word) {
    return word.token().getType() == SqlLexer.PARAMETER;
  }

  private Filled fill() {
    // Tokens are placed by code points.
    int[] original = statement.sql().text().codePoints().toArray();
    var sql = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < statement.words().size(); i++) {
      Lexeme word = statement.words().get(i);
      if (isPlaceholder(word)) {
        String text = textAt(i);
        if (statement.clause(i) == Clause.COMPUTES) {
          selected.add(new Example(statement, i, text));
        }
        sql.append(new String(original, copied, word.token().getStartIndex() - copied))
            .append(text);
        copied = word.token().getStopIndex() + 1;
      }
    }
    return new Filled(sql + new String(original, copied, original.length - copied), open);
  }

  private String textAt(int index) {
    Optional<String> repeated =
        statement.clause(index) == Clause.REPEATS ? likeliest(index, selected) : Optional.empty();
    return repeated
        .or(() -> likeliest(index, statement.isFilterValue(index) ? filtering : computed))
        .or(() -> Optional.ofNullable(neededByGrammar(index)))
        .or(() -> summedBranch(index))
        .orElseGet(() -> "$" + ++open);
  }

  /** A CASE in a sum nearly always gives one or zero. */
  private Optional<String> summedBranch(int index) {
    int start = index;
    while (start >= 0 && !statement.is(start, "case")) {
      start--;
    }
    return statement.is(index - 1, "then", "else") && statement.is(start - 2, "sum", "avg")
        ? Optional.of(statement.is(index - 1, "then") ? "1" : "0")
        : Optional.empty();
  }

  /**
   * Returns a stand-in if only a constant is allowed at the index. Dates are in the middle of a
   * month, so that only a rollup by day can serve them.
   */
  private @Nullable String neededByGrammar(int index) {
    if (statement.is(index - 1, "interval")) {
      return isUnit(statement, index + 1) ? "'1'" : "'1 day'";
    } else if (statement.is(index - 1, "date", "timestamp", "timestamptz")) {
      return "'2000-01-15'";
    } else if (statement.is(index - 2, "current_date")
        && statement.is(index - 1, "-")
        && !statement.is(index + 1, "::")) {
      return "1";
    } else if (statement.is(index - 1, "zone")) {
      return statement.is(index - 3, "at") ? "'UTC'" : "'2000-01-15'";
    } else if (statement.is(index + 1, "preceding", "following")
        || statement.is(index - 1, "limit", "offset", "first", "next")
        || (statement.is(index - 2, "count") && statement.is(index + 1, ")"))) {
      return "1";
    } else if (statement.is(index - 2, "date_trunc", "date_part")) {
      return "'day'";
    } else if (statement.is(index - 2, "any") && statement.is(index + 1, ")")) {
      return "ARRAY[$" + ++open + "]";
    }
    return statement.is(index - 2, "extract") ? "day" : null;
  }

  private Optional<String> likeliest(int index, List<Example> examples) {
    Example best = null;
    int most = 0;
    for (Example example : examples) {
      List<Lexeme> shared = new ArrayList<>(shared(index, example, -1));
      shared.addAll(shared(index, example, 1));
      if (shared.size() > Math.max(1, most)
          && shared.stream()
              .anyMatch(word -> word.isName() && !COMMON_WORDS.contains(word.value()))) {
        best = example;
        most = shared.size();
      }
    }
    return Optional.ofNullable(best).map(Example::text);
  }

  /** Returns the words that both have on one side of the place. Parentheses do not count. */
  private List<Lexeme> shared(int index, Example example, int step) {
    List<Lexeme> shared = new ArrayList<>();
    int mine = next(statement, index, step);
    int theirs = next(example.expression(), example.index(), step);
    while (mine >= 0
        && theirs >= 0
        && isAlike(statement.words().get(mine), example.expression().words().get(theirs))) {
      shared.add(statement.words().get(mine));
      mine = next(statement, mine, step);
      theirs = next(example.expression(), theirs, step);
    }
    return shared;
  }

  private static int next(ScannedStatement statement, int index, int step) {
    int next = index + step;
    while (statement.is(next, "(", ")")) {
      next += step;
    }
    return next < statement.words().size() ? next : -1;
  }

  private static boolean isAlike(Lexeme mine, Lexeme theirs) {
    return isPlaceholder(mine)
        ? theirs.isConstant()
        : mine.value().equalsIgnoreCase(theirs.value());
  }
}
