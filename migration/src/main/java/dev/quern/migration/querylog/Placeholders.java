package dev.quern.migration.querylog;

import dev.quern.bi.error.PgException;
import dev.quern.bi.sql.Token;
import dev.quern.model.view.ViewDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts constants back where a log has placeholders. {@code pg_stat_statements} takes out every one,
 * even from {@code SUM(price * (1 - discount))}, so they are looked up in the view's definition.
 */
final class Placeholders {
  /** Of constants that fit equally, the finest unit of time is taken: it serves the others too. */
  private static final List<String> FINEST_LAST =
      List.of("year", "quarter", "month", "week", "day", "hour", "minute");

  private static final Set<String> GRAMMAR =
      Set.of(
          "case", "when", "then", "else", "end", "and", "or", "not", "in", "as", "sum", "count",
          "filter", "where");

  /** A statement in which {@code open} placeholders are left, numbered from 1. */
  record Filled(String sql, int open) {}

  /** A constant or placeholder, and the text to write for one that stands in a like place. */
  private record Known(Words words, int index, String text) {}

  private final Words statement;
  private final List<Known> computed = new ArrayList<>();
  private final List<Known> filtering = new ArrayList<>();
  private final List<Known> earlier = new ArrayList<>();
  private int open;

  private Placeholders(Words statement) {
    this.statement = statement;
  }

  /** For a query of a view's own columns, which repeats no part of its definition. */
  static Filled fill(Words statement) {
    return new Placeholders(statement).fill();
  }

  static Filled fill(Words statement, ViewDefinition view, boolean filtersAreDimensions) {
    var placeholders = new Placeholders(statement);
    if (statement.tokens.stream().anyMatch(Placeholders::isPlaceholder)) {
      view.dimensions().forEach(each -> learn(each.expr().text(), placeholders.computed));
      view.measures().forEach(each -> learn(each.expr().text(), placeholders.computed));
      if (view.filter() != null) {
        learn(view.filter().text(), placeholders.filtering);
      }
      if (filtersAreDimensions) {
        placeholders.filtering.addAll(placeholders.computed);
      }
      placeholders.computed.sort(
          Comparator.comparingInt(
              known ->
                  -FINEST_LAST.indexOf(known.text().replace("'", "").toLowerCase(Locale.ROOT))));
    }
    return placeholders.fill();
  }

  private static void learn(String expression, List<Known> into) {
    Words words;
    try {
      words = new Words(expression);
    } catch (PgException sparkEscapes) {
      return;
    }
    for (int i = 0; i < words.tokens.size(); i++) {
      Token token = words.tokens.get(i);
      if (token.kind() == Token.Kind.WORD
          && FINEST_LAST.contains(token.value())
          && words.is(i + 1, "(")
          && words.is(i + 3, ")")) {
        Token column = words.tokens.get(i + 2);
        learn(
            "extract(%s from %s)"
                .formatted(token.value(), expression.substring(column.start(), column.end())),
            into);
      } else if (Words.isConstant(token) || (words.is(i - 2, "extract") && token.isName())) {
        into.add(new Known(words, i, expression.substring(token.start(), token.end())));
      }
    }
  }

  private static boolean isPlaceholder(Token token) {
    return token.kind() == Token.Kind.PARAMETER;
  }

  private Filled fill() {
    var sql = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < statement.tokens.size(); i++) {
      Token token = statement.tokens.get(i);
      if (isPlaceholder(token)) {
        String text = textAt(i);
        if (statement.clause(i) == Words.Clause.COMPUTES) {
          earlier.add(new Known(statement, i, text));
        }
        sql.append(statement.sql, copied, token.start()).append(text);
        copied = token.end();
      }
    }
    return new Filled(sql.append(statement.sql, copied, statement.sql.length()).toString(), open);
  }

  private String textAt(int index) {
    Optional<String> repeated =
        statement.clause(index) == Words.Clause.REPEATS
            ? likeliest(index, earlier)
            : Optional.empty();
    return repeated
        .or(() -> likeliest(index, statement.isFilterValue(index) ? filtering : computed))
        .or(() -> Optional.ofNullable(neededByGrammar(index)))
        .or(() -> summedBranch(index))
        .orElseGet(() -> "$" + ++open);
  }

  /** What a CASE gives to a sum is nearly always one or nothing. */
  private Optional<String> summedBranch(int index) {
    int start = index;
    while (start >= 0 && !statement.is(start, "case")) {
      start--;
    }
    boolean isBranch = statement.is(index - 1, "then") || statement.is(index - 1, "else");
    return isBranch && (statement.is(start - 2, "sum") || statement.is(start - 2, "avg"))
        ? Optional.of(statement.is(index - 1, "then") ? "1" : "0")
        : Optional.empty();
  }

  /** Where only a constant may stand. A day in mid-month needs the finest grain of dates. */
  private @Nullable String neededByGrammar(int index) {
    if (statement.is(index - 1, "interval")) {
      return FINEST_LAST.stream().anyMatch(unit -> statement.is(index + 1, unit))
          ? "'1'"
          : "'1 day'";
    } else if (Stream.of("date", "timestamp", "timestamptz")
        .anyMatch(type -> statement.is(index - 1, type))) {
      return "'2000-01-15'";
    } else if (statement.is(index - 2, "current_date")
        && statement.is(index - 1, "-")
        && !statement.is(index + 1, "::")) {
      return "1";
    } else if (statement.is(index - 1, "zone")) {
      return statement.is(index - 3, "at") ? "'UTC'" : "'2000-01-15'";
    } else if (statement.is(index + 1, "preceding")
        || statement.is(index + 1, "following")
        || (statement.is(index - 2, "count") && statement.is(index + 1, ")"))) {
      return "1";
    }
    if (Stream.of("limit", "offset", "first", "next")
        .anyMatch(word -> statement.is(index - 1, word))) {
      return "1";
    } else if (statement.is(index - 2, "date_trunc") || statement.is(index - 2, "date_part")) {
      return "'day'";
    } else if (statement.is(index - 2, "any") && statement.is(index + 1, ")")) {
      return "ARRAY[$" + ++open + "]";
    }
    return statement.is(index - 2, "extract") ? "day" : null;
  }

  private Optional<String> likeliest(int index, List<Known> candidates) {
    Known best = null;
    int most = 0;
    for (Known known : candidates) {
      List<Token> shared = new ArrayList<>(shared(index, known, -1));
      shared.addAll(shared(index, known, 1));
      if (shared.size() > Math.max(1, most)
          && shared.stream()
              .anyMatch(token -> token.isName() && !GRAMMAR.contains(token.value()))) {
        best = known;
        most = shared.size();
      }
    }
    return Optional.ofNullable(best).map(Known::text);
  }

  /** The tokens that the two have in common, going out in one direction. Brackets do not count. */
  private List<Token> shared(int index, Known known, int step) {
    List<Token> shared = new ArrayList<>();
    int mine = next(statement, index, step);
    int theirs = next(known.words(), known.index(), step);
    while (mine >= 0
        && theirs >= 0
        && isAlike(statement.tokens.get(mine), known.words().tokens.get(theirs))) {
      shared.add(statement.tokens.get(mine));
      mine = next(statement, mine, step);
      theirs = next(known.words(), theirs, step);
    }
    return shared;
  }

  private static int next(Words words, int index, int step) {
    int next = index + step;
    while (words.is(next, "(") || words.is(next, ")")) {
      next += step;
    }
    return next < words.tokens.size() ? next : -1;
  }

  private static boolean isAlike(Token mine, Token theirs) {
    return isPlaceholder(mine)
        ? Words.isConstant(theirs)
        : mine.value().equalsIgnoreCase(theirs.value());
  }
}
