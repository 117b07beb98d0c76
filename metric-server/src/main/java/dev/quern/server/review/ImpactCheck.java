package dev.quern.server.review;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.quern.history.HistoryEntry;
import dev.quern.history.QueryHistory;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.model.error.Fault;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.compare.ViewChange;
import dev.quern.rewriter.compare.ViewChange.Kind;
import dev.quern.rewriter.compare.ViewDiff;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.rollup.FinalValues;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.project.LiveProject;
import dev.quern.server.project.ProjectCheck;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles edited definitions beside those that are served, and says what serving them would do.
 */
public record ImpactCheck(
    LiveProject project,
    Catalog catalog,
    ProjectConfig config,
    Planner planner,
    RefreshService refresh,
    QueryHistory history,
    Clock clock) {
  private static final int MOST_QUERIES = 50_000;

  /**
   * Changes nothing.
   *
   * @param files the text of every view, by its file's path in the project
   * @param timezone of the edited project, if it is known
   * @param days how far back queries count as recent
   */
  public Impact run(Map<String, String> files, @Nullable ZoneId timezone, int days) {
    project.requireViews();
    List<MetricView> served = project.lastLoaded().views().all();
    Compilation edited =
        ProjectCheck.compile(files, catalog, timezone == null ? config : config.in(timezone));
    Map<String, String> faulty = new HashMap<>();
    files.keySet().forEach(file -> faulty.put(ProjectLoader.viewName(file), ""));
    edited.views().forEach(view -> faulty.remove(view.name()));
    Views next = Views.of(edited.views(), faulty);

    List<ViewChange> changes = changes(served, next);
    List<String> notices = new ArrayList<>();
    List<HistoryEntry> recent = recent(days, notices);
    var past =
        new PastQueries(
            planner,
            clock.instant(),
            served,
            recent,
            changes.stream().map(ViewChange::view).collect(toSet()));
    if (timezone != null && !timezone.normalized().equals(config.timezone().normalized())) {
      notices.add(
          "The project's timezone goes from %s to %s, which needs a restart."
              .formatted(config.timezone(), timezone));
    }
    return new Impact(
        edited.faults().stream().map(Fault::toString).toList(),
        changes.stream().map(change -> withUse(change, past)).toList(),
        refresh.foresee(next),
        past.brokenBy(
            Stream.concat(
                    next.all().stream(), served.stream().filter(view -> next.isBroken(view.name())))
                .toList()),
        recent.size(),
        past.unchecked(),
        notices);
  }

  private List<ViewChange> changes(List<MetricView> served, Views next) {
    List<ViewChange> changes = new ArrayList<>();
    for (MetricView view : served) {
      Optional<MetricView> edited = next.find(view.name());
      if (edited.isPresent()) {
        changes.addAll(
            ViewDiff.between(view, edited.get(), config.warehouse().connector().dialect()));
      } else if (!next.isBroken(view.name())) {
        changes.add(
            new ViewChange(
                view.name(), null, Kind.REMOVED, "the view is removed" + publishing(view)));
      }
    }
    Views present = Views.of(served);
    next.all().stream()
        .filter(view -> present.find(view.name()).isEmpty())
        .forEach(
            view ->
                changes.add(
                    new ViewChange(
                        view.name(), null, Kind.ADDED, "a new view" + publishing(view))));
    return changes;
  }

  private List<HistoryEntry> recent(int days, List<String> notices) {
    Instant since = clock.instant().minus(Duration.ofDays(days));
    List<HistoryEntry> recent =
        history.latest(MOST_QUERIES).stream()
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

  private static Impact.Change withUse(ViewChange change, PastQueries past) {
    boolean concernsQueries = change.kind() != Kind.ADDED && change.kind() != Kind.PUBLISHING;
    return new Impact.Change(
        change.view(),
        change.column(),
        change.kind(),
        change.detail(),
        concernsQueries ? past.use(change.view(), change.column()) : Impact.Use.of(Stream.empty()));
  }

  private static String publishing(MetricView view) {
    return FinalValues.publishedBy(view).stream()
        .map(values -> ", and with it the published " + values.publishing().target())
        .collect(joining());
  }
}
