package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.quern.materializer.MaterializerEvents;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.refresh.verification.Verdict;
import java.util.List;

/** Counts and logs what background work has done, and reloads the views when it asks. */
public record BackgroundReporter(Meters meters, Runnable reloadViews)
    implements MaterializerEvents {
  private static final System.Logger LOG = System.getLogger(BackgroundReporter.class.getName());
  private static final List<Integer> BUCKET_MILLIS =
      List.of(50, 250, 1_000, 5_000, 30_000, 120_000, 600_000, 3_600_000);

  @Override
  public void sourceColumnsChanged(String view) {
    reloadViews.run();
  }

  @Override
  public void refreshed(RefreshRun run) {
    RefreshRun.Failure failure = run.failure();
    String strategy = label(run.strategy());
    String outcome = failure == null ? "success" : "failure";
    String[] tags = {"view", run.view(), "strategy", strategy, "outcome", outcome};
    meters.counter("quern.refreshes", "Refresh runs", tags).increment();
    String help = "Time to refresh one materialization";
    meters
        .timer(
            "quern.refresh.duration", help, BUCKET_MILLIS, "strategy", strategy, "outcome", outcome)
        .record(run.duration());

    String name = run.view() + "." + run.materialization();
    if (failure != null) {
      log(WARNING, "Could not refresh " + name + ": " + failure.message());
    } else if (run.strategy() != RefreshStrategy.NONE) {
      long millis = run.duration().toMillis();
      log(INFO, "Refreshed " + name + " (" + strategy + ", " + millis + " ms): " + run.reason());
    }
  }

  @Override
  public void verified(Verdict verdict) {
    String[] tags = {"view", verdict.view(), "outcome", label(verdict.outcome())};
    meters
        .counter("quern.audits", "Comparisons of a materialization with its source", tags)
        .increment();
    if (verdict.outcome() == Verdict.Outcome.DIFFERENT) {
      log(
          WARNING,
          "Quarantined %s.%s until it is rebuilt: %d groups differ from the source"
              .formatted(verdict.view(), verdict.materialization(), verdict.differing()));
    }
  }

  @Override
  public void advised(AdvisorReport report) {
    decided("created", report.created());
    decided("retired", report.retired());
  }

  private void decided(String action, List<Advice> rollups) {
    String help = "Rollups that the advisor created and retired";
    meters.counter("quern.advisor.actions", help, "action", action).increment(rollups.size());
    for (Advice rollup : rollups) {
      String name = rollup.view() + "." + rollup.name();
      log(INFO, "The advisor " + action + " " + name + ": " + rollup.reason());
    }
  }

  /** Names and reasons can quote users' files, which must not be able to start a line. */
  private static void log(System.Logger.Level level, String message) {
    LOG.log(level, message.replaceAll("\\p{Cntrl}", " "));
  }
}
