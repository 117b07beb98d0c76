package dev.quern.server.query;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.plan.StatementSignature;
import dev.quern.rewriter.view.Views;
import dev.quern.server.config.Limits;
import dev.quern.server.project.LiveProject;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Plans statements against the views being served, as their viewer sees them. */
public final class StatementPlanner {
  private final PlanningThrottle throttle = new PlanningThrottle();
  private final LiveProject project;
  private final Planner planner;
  private final int longestSql;
  private final Clock clock;

  /** A plan, and the views that were being served when it was made. */
  record Planned(Plan plan, Views views) {}

  public StatementPlanner(LiveProject project, Limits limits, Clock clock) {
    this.project = project;
    this.planner = new Planner(limits.sql());
    this.longestSql = limits.heap().sqlLength();
    this.clock = clock;
  }

  /** Applies {@code use} to the views being served, after a look for edits to their files. */
  <T> T withViews(Function<Views, T> use) {
    return project.withViews(use);
  }

  Planned plan(QueryRequest request) {
    ZoneId zone = request.settings().zone();
    Function<Views, Plan> planning =
        views ->
            planner.plan(
                request.sql(),
                request.params(),
                request.settings().parameters(),
                views,
                clock.instant(),
                zone);
    return onViews(request, views -> new Planned(planning.apply(request.visible(views)), views));
  }

  StatementSignature describe(QueryRequest request, List<DataType> declared) {
    ZoneId zone = request.settings().zone();
    return onViews(
        request,
        views ->
            planner.describe(
                request.sql(), declared, request.visible(views), clock.instant(), zone));
  }

  /** Runs work that lexes or parses a statement. A long one first waits for room on the heap. */
  <T> T throttled(String sql, Supplier<T> work) {
    return throttle.run(sql, work);
  }

  private <T> T onViews(QueryRequest request, Function<Views, T> planning) {
    if (request.sql().length() > longestSql) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED,
          "the SQL is longer than " + longestSql + " characters" + LimitText.key("sql_length"));
    }
    return throttled(request.sql(), () -> project.withViews(planning));
  }
}
