package dev.quern.migration.querylog;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The statements of a log that ask nothing of a view, counted by reason. */
public final class UnmatchedStatements {
  private static final int MOST_REASONS = 200;
  private static final int LONGEST_TEXT = 300;

  /** A reason, with the total of its statements under the text and line of the first. */
  public record Reason(String why, LoggedStatement total) {}

  private final Map<String, LoggedStatement> byReason = new LinkedHashMap<>();

  void add(String reason, LoggedStatement run) {
    String why = shorten(reason);
    boolean fits = byReason.size() < MOST_REASONS || byReason.containsKey(why);
    var brief = new LoggedStatement(shorten(run.sql()), run.line(), run.calls(), run.time());
    byReason.merge(fits ? why : "other reasons", brief, LoggedStatement::plus);
  }

  /** Returns the reasons, the most frequent first. */
  List<Reason> reasons() {
    return byReason.entrySet().stream()
        .map(entry -> new Reason(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(reason -> -reason.total().calls()))
        .toList();
  }

  private static String shorten(String text) {
    String whole = text.strip();
    return whole.codePointCount(0, whole.length()) <= LONGEST_TEXT
        ? whole
        : whole.substring(0, whole.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
  }
}
