package dev.quern.server.migration;

import dev.quern.history.QueryHistory;
import dev.quern.materializer.refresh.RefreshService;
import dev.quern.migration.impact.Impact;
import dev.quern.migration.impact.ImpactAnalyzer;
import dev.quern.model.error.Fault;
import dev.quern.model.table.Catalog;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.config.SourceVariables;
import dev.quern.server.project.LiveProject;
import dev.quern.server.project.ProjectCheck;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /**
   * Returns what serving the files would do. Nothing is changed.
   *
   * @param files the texts that {@link ProjectLoader#parse} takes
   * @param variables the caller's values for those that no served view reads
   * @param timezone the edited project's time zone, if it is known
   * @param days how far back queries count as recent
   */
  public Impact run(
      Map<String, String> files,
      Map<String, String> variables,
      @Nullable ZoneId timezone,
      int days) {
    project.requireViews();
    List<MetricView> served = project.lastLoaded().views().all();
    // A fault shows the name of a missing table, so the files must not read just any variable here.
    List<String> texts = served.stream().map(view -> view.definition().version().text()).toList();
    Map<String, String> environment = new HashMap<>(variables);
    environment.putAll(SourceVariables.readBy(texts, System.getenv(), config.limits().yaml()));
    ProjectConfig current = config.withModels(project.modelSettings());
    Compilation edited =
        ProjectCheck.compile(
            files, environment, catalog, timezone == null ? current : current.in(timezone));
    Map<String, String> faulty = new HashMap<>();
    files.keySet().stream()
        .filter(file -> !file.equals(ProjectLoader.CONFIG))
        .forEach(file -> faulty.put(ProjectLoader.viewName(file), ""));
    edited.views().forEach(view -> faulty.remove(view.name()));
    var analyzer =
        new ImpactAnalyzer(
            planner,
            config.warehouse().connector().dialect(),
            history::latest,
            refresh::foresee,
            clock);
    Impact impact =
        analyzer.analyze(served, Views.of(edited.views(), faulty), edited.faults(), days);
    for (Fault warning : edited.warnings()) {
      impact = impact.withNotice(warning.toString());
    }
    return timezone == null || timezone.normalized().equals(config.timezone().normalized())
        ? impact
        : impact.withNotice(
            "The project's timezone goes from %s to %s, which needs a restart."
                .formatted(config.timezone(), timezone));
  }
}
