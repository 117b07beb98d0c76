package dev.quern.migration.impact;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.quern.history.HistoryEntry;
import dev.quern.materializer.refresh.Rebuild;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What edited definitions would do to a running server.
 *
 * @param faults what is wrong with the edited files; faulty views are left out of the other lists
 * @param broken recent queries that would fail, grouped by error
 * @param queriesChecked how many recent queries were looked at
 * @param queriesUnchecked how many of those could not be planned even on the present views
 */
public record Impact(
    List<String> faults,
    List<Change> changes,
    List<Rebuild> materializations,
    List<Breakage> broken,
    long queriesChecked,
    long queriesUnchecked,
    List<String> notices) {
  public Impact withNotice(String notice) {
    List<String> all = Stream.concat(notices.stream(), Stream.of(notice)).toList();
    return new Impact(
        faults, changes, materializations, broken, queriesChecked, queriesUnchecked, all);
  }

  /**
   * One difference between a served view and its edited version.
   *
   * @param column the dimension or measure that it concerns; null for the whole view
   * @param use the recent queries that use what it changes
   */
  public record Change(String view, @Nullable String column, Kind kind, String detail, Use use) {
    Change(String view, @Nullable String column, Kind kind, String detail) {
      this(view, column, kind, detail, Use.of(Stream.empty()));
    }
  }

  /** What a change does to those who query the view. */
  public enum Kind {
    ADDED,
    REMOVED,
    /** The same query may give other values. */
    MEANING,
    /** Someone may see more, or less. */
    POLICY,
    FRESHNESS,
    PUBLISHING
  }

  /** Queries that would fail with one error. */
  public record Breakage(String error, String example, Use use) {}

  /** A number of queries, and how many each user asked, in descending order. */
  public record Use(long queries, Map<String, Long> users) {
    static Use of(Stream<HistoryEntry> entries) {
      Map<String, Long> counts =
          entries.collect(groupingBy(HistoryEntry::user, TreeMap::new, counting()));
      Map<String, Long> users = new LinkedHashMap<>();
      counts.entrySet().stream()
          .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
          .forEach(user -> users.put(user.getKey(), user.getValue()));
      return new Use(users.values().stream().mapToLong(Long::longValue).sum(), users);
    }
  }
}
