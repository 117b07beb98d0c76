package dev.quern.migration.comparison;

import static java.util.Objects.requireNonNull;

import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.JoinChecks;
import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Compares a table with what a view's sources give now. No materialization is read. */
public record TableVerifier(
    SourceMonitor monitor,
    BackgroundSessions sessions,
    JoinChecks joinChecks,
    SqlWriter writer,
    Clock clock) {
  /**
   * How strictly to compare, and how much to show.
   *
   * @param tolerance how far doubles may differ, as a share of one plus the expected value
   * @param sample how many rows to show of each outcome
   */
  public record Rules(double tolerance, boolean allowsRounding, int sample) {}

  /** Throws {@code SourceChangedException} if a table moved meanwhile: plan and compare again. */
  public TableVerdict verify(MetricView view, ComparisonPlan plan, Rules rules) {
    Relation diff =
        new RowDiff(plan.pairs(), view.zone(), rules.tolerance())
            .between(plan.expected(), plan.actual(), rules.sample());
    return sessions.run(
        Work.background(Work.Purpose.AUDIT, view.name()),
        session -> {
          var sources = PinnedSources.in(session, monitor, plan.queries());
          Map<TableName, Snapshot> read = new HashMap<>();
          for (MetricQuery query : plan.queries()) {
            query.tables().forEach(table -> read.put(table, sources.snapshot(table)));
          }
          Function<TableName, String> relations =
              table -> requireNonNull(read.get(table)).relation();
          Snapshot actual = read.computeIfAbsent(plan.table(), session::pinWithoutScan);
          if (!actual.columns().equals(plan.columns())) {
            throw new SourceChangedException("table " + plan.table() + " has changed its columns");
          }
          plan.queries().forEach(query -> joinChecks.require(query.joinChecks(), sources, session));
          String sql = writer.write(diff, relations, clock.instant()).text();
          var verdict = new VerdictBuilder(plan, rules);
          try (Rows rows = session.query(sql, diff.types())) {
            for (var row = rows.next(); row != null; row = rows.next()) {
              verdict.add(row);
            }
          }
          session.confirm(read.values());
          return verdict.verdict();
        });
  }
}
