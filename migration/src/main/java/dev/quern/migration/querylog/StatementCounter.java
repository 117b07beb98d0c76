package dev.quern.migration.querylog;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.error.PgException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds up the runs of each statement of a log, in bounded memory. */
final class StatementCounter {
  private static final String OWN_TAG = "/* quern purpose=";
  private static final int MOST_STATEMENTS = 5_000;
  private static final long MOST_CHARACTERS = 8_000_000;

  /**
   * Filter values rarely matter, so further settings of them are counted with the last one kept.
   */
  private static final int MOST_SETTINGS = 4;

  private final Map<String, List<LoggedStatement>> byPattern = new LinkedHashMap<>();
  private final UnmatchedStatements unmatched;
  private int statements;
  private long characters;

  StatementCounter(UnmatchedStatements unmatched) {
    this.unmatched = unmatched;
  }

  void add(LoggedStatement run) {
    Words words;
    try {
      words = new Words(run.sql());
    } catch (PgException cutShort) {
      skip("the text is cut short: " + cutShort.getMessage(), run);
      return;
    }
    if (!words.isQuery() || run.sql().startsWith(OWN_TAG)) {
      skip(words.isQuery() ? "sent by Quern itself" : "not a query", run);
      return;
    }
    List<LoggedStatement> settings =
        byPattern.computeIfAbsent(words.pattern(), any -> new ArrayList<>());
    for (int i = 0; i < settings.size(); i++) {
      if (i == MOST_SETTINGS - 1 || settings.get(i).sql().equals(run.sql())) {
        settings.set(i, settings.get(i).plus(run));
        return;
      }
    }
    settings.add(run);
    statements++;
    characters += run.sql().length();
    if (statements > MOST_STATEMENTS || characters > MOST_CHARACTERS) {
      forgetRarest();
    }
  }

  void skip(String reason, LoggedStatement run) {
    unmatched.add(reason, run);
  }

  List<LoggedStatement> statements() {
    return byPattern.values().stream().flatMap(List::stream).toList();
  }

  private void forgetRarest() {
    Map<String, Long> calls = new LinkedHashMap<>();
    byPattern.forEach(
        (pattern, settings) ->
            calls.put(pattern, settings.stream().mapToLong(LoggedStatement::calls).sum()));
    Iterator<String> rarest =
        calls.keySet().stream().sorted(Comparator.comparing(calls::get)).iterator();
    while (statements > MOST_STATEMENTS / 2 || characters > MOST_CHARACTERS / 2) {
      for (LoggedStatement rare : requireNonNull(byPattern.remove(rarest.next()))) {
        skip("among the rarest, in a log with too many different statements to keep", rare);
        statements--;
        characters -= rare.sql().length();
      }
    }
  }
}
