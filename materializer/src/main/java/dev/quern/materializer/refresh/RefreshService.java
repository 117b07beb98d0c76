package dev.quern.materializer.refresh;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.quern.history.usage.BaselineCosts;
import dev.quern.materializer.refresh.build.FinerRollups;
import dev.quern.materializer.refresh.build.GenerationBuilder;
import dev.quern.materializer.refresh.publish.Publisher;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.RollupVerifier;
import dev.quern.materializer.refresh.verification.SpotChecker;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Builds, verifies and publishes materializations, and hands each new generation to serving. */
public final class RefreshService {
  private final Inventory inventory;
  private final SourceMonitor sources;
  private final ComputeBudget budget;
  private final int atOnce;
  private final RefreshLog log;
  private final Refresher refresher;
  private final RefreshScheduler scheduler;
  private final RollupVerifier verifier;
  private final SpotChecker spotChecker;
  private final Publisher publisher;

  /** Hears how refreshes and verifications end. Several threads may call it at once. */
  public interface Listener {
    /** A refresh has ended, well or with a {@link RefreshRun#failure()}. */
    default void refreshed(RefreshRun run) {}

    /** A materialization has been compared with its source. If it differed, it is quarantined. */
    default void verified(Verdict verdict) {}
  }

  /** A request refreshes at most {@code atOnce} materializations at a time. */
  public RefreshService(
      StateDatabase state,
      Inventory inventory,
      SourceMonitor sources,
      BackgroundSessions sessions,
      ComputeBudget budget,
      int atOnce,
      Listener listener,
      Clock clock) {
    this.inventory = inventory;
    this.sources = sources;
    this.budget = budget;
    this.atOnce = atOnce;
    this.log = new RefreshLog(state);
    var builder = new GenerationBuilder(inventory, sources, sessions, log);
    Consumer<RefreshRun> calibrate =
        new BaselineCalibration(new BaselineCosts(state), inventory, sources)::refreshed;
    this.refresher =
        new Refresher(
            inventory, builder, log, budget, clock, calibrate.andThen(listener::refreshed));
    this.scheduler = new RefreshScheduler(inventory, sources, refresher, budget, clock);
    this.verifier =
        new RollupVerifier(
            inventory, sources, sessions, scheduler::rebuildSoon, listener::verified);
    this.spotChecker = new SpotChecker(inventory, sources, verifier, budget, clock);
    this.publisher = new Publisher(state, inventory, sources, sessions, clock);
  }

  /**
   * Refreshes each materialization of a view, or of its parts, and waits for all. One that fails
   * does not stop the others: its run has a {@link RefreshRun#failure()}.
   */
  public List<RefreshRun> refresh(String viewName, RefreshRequest request) {
    inventory.requireLead();
    List<MetricView> stars = inventory.views().starsOf(viewName);
    for (MetricView star : stars) {
      sources.touch(star);
      sources.expire(star.tables().keySet());
    }
    return refreshAll(stars, request).stream().map(this::publish).toList();
  }

  /** Refreshes one materialization on the calling thread. It returns nothing if that has gone. */
  public Optional<RefreshRun> build(MaterializationKey key) {
    return refresher.refresh(key, RefreshRequest.AUTO);
  }

  /** Compares each materialization of a view, or of its parts, with its source. */
  public List<Verdict> verify(String viewName) {
    inventory.requireLead();
    return inventory.named(viewName).stream().map(verifier::verify).toList();
  }

  /** Says what serving these views instead would build, rebuild and drop. It changes nothing. */
  public List<Rebuild> foresee(Views next) {
    return Rebuild.foresee(inventory.all(), next, log.latest(Integer.MAX_VALUE));
  }

  /** Returns the latest runs, newest first. */
  public List<RefreshRun> latestRuns(int limit) {
    return log.latest(limit);
  }

  public RefreshProgress progress(Materialization materialization) {
    return refresher.progress(materialization);
  }

  /** Returns the budget that the builds and refreshes of automatic rollups are charged to. */
  public ComputeBudget computeBudget() {
    return budget;
  }

  /** Hands what is due to the workers, for as long as it is wanted. */
  public CompletableFuture<Void> queueWhatIsDue(Executor workers, BooleanSupplier wanted) {
    return scheduler.queueWhatIsDue(workers, wanted);
  }

  public void spotCheckIfDue() {
    spotChecker.checkIfDue();
  }

  public Publisher publisher() {
    return publisher;
  }

  /** Refuses further runs, and waits a while for those under way to record their end. */
  public void stop() {
    refresher.stop();
  }

  /** Refreshes the finest first, on threads of its own, so that background work cannot delay it. */
  private List<RefreshRun> refreshAll(List<MetricView> stars, RefreshRequest request) {
    ExecutorService workers =
        Executors.newFixedThreadPool(
            atOnce,
            new ThreadFactoryBuilder().setNameFormat("quern-refresh").setDaemon(true).build());
    try {
      Map<MaterializationKey, CompletableFuture<Optional<RefreshRun>>> runs = new LinkedHashMap<>();
      for (MetricView star : stars) {
        FinerRollups.queue(
            inventory.of(star),
            next -> true,
            runs,
            next -> refresher.refresh(next.key(), request),
            workers);
      }
      CompletableFuture.allOf(runs.values().toArray(CompletableFuture<?>[]::new)).join();
      return runs.values().stream().flatMap(run -> run.join().stream()).toList();
    } catch (CompletionException wrapped) {
      Optional.ofNullable(wrapped.getCause()).ifPresent(Throwables::throwIfUnchecked);
      throw wrapped;
    } finally {
      workers.shutdown();
    }
  }

  private RefreshRun publish(RefreshRun run) {
    if (run.failure() != null) {
      return run;
    }
    var key = new MaterializationKey(run.view(), run.materialization());
    return publisher.publishNow(key).map(run::failedBy).orElse(run);
  }
}
