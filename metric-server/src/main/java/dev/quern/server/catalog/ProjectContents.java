package dev.quern.server.catalog;

import dev.quern.bi.backend.Account;
import dev.quern.bi.catalog.contents.CatalogContents;
import dev.quern.bi.catalog.contents.CatalogRow;
import dev.quern.bi.catalog.contents.ViewInfo;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.history.HistoryEntry;
import dev.quern.history.QueryHistory;
import dev.quern.materializer.MaterializationStatus;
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
  public List<CatalogRow> materializations(Account account) {
    if (!viewer(account).isAdmin()) {
      return List.of();
    }
    return statuses.all().stream().map(ProjectContents::shown).toList();
  }

  @Override
  public List<CatalogRow> refreshes(Account account) {
    if (!viewer(account).isAdmin()) {
      return List.of();
    }
    return refresh.latestRuns(MOST_PAST_ROWS).stream().map(ProjectContents::shown).toList();
  }

  @Override
  public List<CatalogRow> queries(Account account) {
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
            .toList(),
        view.parameters().stream()
            .map(
                it ->
                    new ViewInfo.Parameter(
                        it.name(), PgType.of(it.type()), it.defaultText().orElse(null)))
            .toList());
  }

  private static ViewInfo.Field field(
      String name, DataType type, boolean isMeasure, Description about) {
    return new ViewInfo.Field(
        ResultColumn.of(name, type), isMeasure, about.displayName(), about.comment());
  }

  private static CatalogRow shown(MaterializationStatus status) {
    return CatalogRow.of("view_name", status.view())
        .and("name", status.name())
        .and("origin", word(status.origin()))
        .and("state", word(status.state()))
        .and("dimensions", status.dimensions())
        .and("measures", status.measures())
        .and("row_count", status.rows())
        .and("bytes", status.bytes())
        .and("hits", status.hits())
        .and("as_of", status.asOf())
        .and("pinned", status.pinned())
        .and("failure", status.failure());
  }

  private static CatalogRow shown(RefreshRun run) {
    RefreshRun.Failure failure = run.failure();
    return CatalogRow.of("view_name", run.view())
        .and("materialization", run.materialization())
        .and("started_at", run.startedAt())
        .and("strategy", word(run.strategy()))
        .and("reason", run.reason())
        .and("duration_ms", run.duration().toNanos() / 1e6)
        .and("source_rows_read", run.sourceRowsRead())
        .and("failure", failure == null ? null : failure.message());
  }

  private static CatalogRow shown(HistoryEntry entry) {
    List<HistoryEntry.PastRoute> routes = entry.routes();
    var used = routes.stream().flatMap(route -> Stream.ofNullable(route.materialization()));
    return CatalogRow.of("id", entry.id())
        .and("started_at", entry.startedAt())
        .and("user_name", entry.user())
        .and("sql", entry.sql())
        .and("views", routes.stream().map(HistoryEntry.PastRoute::view).toList())
        .and("routes", routes.stream().map(route -> word(route.kind())).toList())
        .and("materializations", used.toList())
        .and("duration_ms", entry.duration().toNanos() / 1e6)
        .and("row_count", entry.rows())
        .and("cached", entry.cached())
        .and("error", entry.error());
  }

  /** Spells a value as the HTTP API does. */
  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
