package dev.quern.server.metrics;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.quern.materializer.MaterializerEvents;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.refresh.verification.Verdict;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Counts and logs what background work has done, and reloads the views when it asks. */
public record BackgroundReporter(MeterRegistry registry, Runnable reloadViews)
    implements MaterializerEvents {
  private static final System.Logger LOG = System.getLogger(BackgroundReporter.class.getName());
  private static final Duration[] BUCKETS =
      LongStream.of(50, 250, 1_000, 5_000, 30_000, 120_000, 600_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  @Override
  public void sourceColumnsChanged(String view) {
    reloadViews.run();
  }

  @Override
  public void refreshed(RefreshRun run) {
    RefreshRun.Failure failure = run.failure();
    String strategy = Labels.of(run.strategy());
    String outcome = failure == null ? "success" : "failure";
    Counter.builder("quern.refreshes")
        .description("Refresh runs")
        .tags("view", run.view(), "strategy", strategy, "outcome", outcome)
        .register(registry)
        .increment();
    Timer.builder("quern.refresh.duration")
        .description("Time to refresh one materialization")
        .tags("strategy", strategy, "outcome", outcome)
        .serviceLevelObjectives(BUCKETS)
        .register(registry)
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
  public void verified(String view, Verdict verdict) {
    Counter.builder("quern.audits")
        .description("Comparisons of a materialization with its source")
        .tags("view", view, "outcome", Labels.of(verdict.outcome()))
        .register(registry)
        .increment();
    if (verdict.outcome() == Verdict.Outcome.DIFFERENT) {
      log(
          WARNING,
          "Quarantined %s.%s until it is rebuilt: %d groups differ from the source"
              .formatted(view, verdict.materialization(), verdict.differing()));
    }
  }

  @Override
  public void advised(AdvisorReport report) {
    decided("created", report.created());
    decided("retired", report.retired());
  }

  private void decided(String action, List<Advice> rollups) {
    Counter.builder("quern.advisor.actions")
        .description("Rollups that the advisor created and retired")
        .tag("action", action)
        .register(registry)
        .increment(rollups.size());
    for (Advice rollup : rollups) {
      log(
          INFO,
          "The advisor %s %s.%s: %s"
              .formatted(action, rollup.view(), rollup.name(), rollup.reason()));
    }
  }

  /** Names and reasons can quote users' files, which must not be able to start a line. */
  private static void log(System.Logger.Level level, String message) {
    LOG.log(level, message.replaceAll("\\p{Cntrl}", " "));
  }
}
