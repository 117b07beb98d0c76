package dev.quern.migration.impact;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.history.HistoryEntry;
import dev.quern.materializer.refresh.Rebuild;
import dev.quern.migration.impact.Impact.Change;
import dev.quern.migration.impact.Impact.Kind;
import dev.quern.model.error.Fault;
import dev.quern.rewriter.measure.PublishedRollup;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.render.Dialect;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Compares edited views with those that are served, and with the queries that were recently asked.
 *
 * @param history returns at most so many of the latest queries, newest first
 * @param rebuilds returns what serving the given views would build, rebuild and drop
 */
public record ImpactAnalyzer(
    Planner planner,
    Dialect dialect,
    IntFunction<List<HistoryEntry>> history,
    Function<Views, List<Rebuild>> rebuilds,
    Clock clock) {
  private static final int MOST_QUERIES = 50_000;

  /**
   * Returns what serving the {@code edited} views would do. Nothing is changed.
   *
   * @param faults what is wrong with the edited views that are broken
   * @param days how far back queries count as recent
   */
  public Impact analyze(List<MetricView> served, Views edited, List<Fault> faults, int days) {
    List<Change> changes = changes(served, edited);
    List<String> notices = new ArrayList<>();
    List<HistoryEntry> recent = recent(days, notices);
    Set<String> changed = changes.stream().map(Change::view).collect(toSet());
    var queries = new RecentQueries(planner, clock.instant(), served, recent, changed);
    Stream<MetricView> stillServed = served.stream().filter(view -> edited.isBroken(view.name()));
    return new Impact(
        faults.stream().map(Fault::toString).toList(),
        changes.stream().map(change -> withUse(change, queries)).toList(),
        rebuilds.apply(edited),
        queries.brokenBy(Stream.concat(edited.all().stream(), stillServed).toList()),
        recent.size(),
        queries.unchecked(),
        notices);
  }

  private List<Change> changes(List<MetricView> served, Views next) {
    List<Change> changes = new ArrayList<>();
    for (MetricView view : served) {
      Optional<MetricView> edited = next.find(view.name());
      if (edited.isPresent()) {
        changes.addAll(ViewDiff.between(view, edited.get(), dialect));
      } else if (!next.isBroken(view.name())) {
        changes.add(
            new Change(view.name(), null, Kind.REMOVED, "the view is removed" + publishing(view)));
      }
    }
    Views present = Views.of(served);
    for (MetricView view : next.all()) {
      if (present.find(view.name()).isEmpty()) {
        changes.add(new Change(view.name(), null, Kind.ADDED, "a new view" + publishing(view)));
      }
    }
    return changes;
  }

  private List<HistoryEntry> recent(int days, List<String> notices) {
    Instant since = clock.instant().minus(Duration.ofDays(days));
    List<HistoryEntry> recent =
        history.apply(MOST_QUERIES).stream()
            .filter(entry -> entry.startedAt().isAfter(since))
            .toList();
    if (recent.size() == MOST_QUERIES) {
      notices.add(
          "Only the queries since " + recent.get(MOST_QUERIES - 1).startedAt() + " were checked.");
    }
    return recent.stream()
        .filter(entry -> entry.error() == null && !entry.routes().isEmpty())
        .toList();
  }

  private static Change withUse(Change change, RecentQueries queries) {
    if (change.kind() == Kind.ADDED || change.kind() == Kind.PUBLISHING) {
      return change;
    }
    Impact.Use use = queries.use(change.view(), change.column());
    return new Change(change.view(), change.column(), change.kind(), change.detail(), use);
  }

  private static String publishing(MetricView view) {
    return view.ownStars().stream()
        .flatMap(star -> PublishedRollup.publishedBy(star).stream())
        .map(values -> ", and with it the published " + values.publishing().target())
        .collect(joining());
  }
}
