package dev.quern.server.catalog;

import dev.quern.bi.backend.Account;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.MaterializationInfo;
import dev.quern.bi.catalog.contents.QueryInfo;
import dev.quern.bi.catalog.contents.RefreshInfo;
import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.type.ResultColumn;
import dev.quern.history.HistoryEntry;
import dev.quern.history.QueryHistory;
import dev.quern.materializer.MaterializationStatuses;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.model.access.Identity;
import dev.quern.model.table.DataType;
import dev.quern.model.view.Description;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.project.LiveProject;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Gives the catalog the project as it is served now. Only an admin sees what concerns everyone. */
public final class ProjectContents implements CatalogContents {
  private static final int MOST_PAST_ROWS = 10_000;

  private final LiveProject project;
  private final MaterializationStatuses statuses;
  private final RefreshService refresh;
  private final QueryHistory history;

  public ProjectContents(
      LiveProject project,
      MaterializationStatuses statuses,
      RefreshService refresh,
      QueryHistory history) {
    this.project = project;
    this.statuses = statuses;
    this.refresh = refresh;
    this.history = history;
  }

  /** Fails while the views are unknown, since a tool would take an empty list for the truth. */
  @Override
  public List<ViewInfo> views(Account account) {
    return project.listViews().seenBy(viewer(account)).all().stream()
        .sorted(Comparator.comparing(MetricView::name))
        .map(ProjectContents::shown)
        .toList();
  }

  @Override
  public List<MaterializationInfo> materializations(Account account) {
    if (!viewer(account).isAdmin()) {
      return List.of();
    }
    return statuses.all().stream()
        .map(
            it ->
                new MaterializationInfo(
                    it.view(),
                    it.name(),
                    word(it.origin()),
                    it.pinned(),
                    new MaterializationInfo.Columns(it.dimensions(), it.measures()),
                    new MaterializationInfo.Status(word(it.state()), it.asOf(), it.failure()),
                    new MaterializationInfo.Stats(it.rows(), it.bytes(), it.hits())))
        .toList();
  }

  @Override
  public List<RefreshInfo> refreshes(Account account) {
    if (!viewer(account).isAdmin()) {
      return List.of();
    }
    return refresh.latestRuns(MOST_PAST_ROWS).stream().map(ProjectContents::shown).toList();
  }

  @Override
  public List<QueryInfo> queries(Account account) {
    return history.latest(MOST_PAST_ROWS, viewer(account)).stream()
        .map(ProjectContents::shown)
        .toList();
  }

  private static Identity viewer(Account account) {
    return ServerAccount.of(account).requester().viewer();
  }

  private static ViewInfo shown(MetricView view) {
    return new ViewInfo(
        view.name(),
        view.definition().metadata().comment(),
        Stream.concat(
                view.dimensions().stream()
                    .map(it -> field(it.name(), it.type(), false, it.description())),
                view.measures().stream()
                    .map(it -> field(it.name(), it.type(), true, it.description())))
            .toList());
  }

  private static ViewInfo.Field field(
      String name, DataType type, boolean isMeasure, Description about) {
    return new ViewInfo.Field(
        ResultColumn.of(name, type), isMeasure, about.displayName(), about.comment());
  }

  private static RefreshInfo shown(RefreshRun run) {
    RefreshRun.Failure failure = run.failure();
    return new RefreshInfo(
        run.view(),
        run.materialization(),
        run.startedAt(),
        word(run.strategy()),
        run.reason(),
        run.duration(),
        run.sourceRowsRead(),
        failure == null ? null : failure.message());
  }

  private static QueryInfo shown(HistoryEntry entry) {
    List<HistoryEntry.PastRoute> routes = entry.routes();
    return new QueryInfo(
        entry.id(),
        entry.startedAt(),
        entry.user(),
        entry.sql(),
        new QueryInfo.Routes(
            routes.stream().map(HistoryEntry.PastRoute::view).toList(),
            routes.stream().map(route -> word(route.kind())).toList(),
            routes.stream().flatMap(route -> Stream.ofNullable(route.materialization())).toList()),
        new QueryInfo.Outcome(entry.duration(), entry.rows(), entry.cached(), entry.error()));
  }

  /** Spells a value as the HTTP API does. */
  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
