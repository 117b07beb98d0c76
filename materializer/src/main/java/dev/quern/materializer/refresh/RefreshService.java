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
import dev.quern.materializer.serving.ServingService;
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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Builds, verifies and publishes materializations, and hands each new generation to serving. */
public final class RefreshService {
  private final Inventory inventory;
  private final SourceMonitor sources;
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
    default void verified(String view, Verdict verdict) {}
  }

  /** A request refreshes at most {@code atOnce} materializations at a time. */
  public RefreshService(
      StateDatabase state,
      ServingService serving,
      ComputeBudget budget,
      int atOnce,
      Listener listener,
      Clock clock) {
    this.inventory = serving.inventory();
    this.sources = serving.sources();
    this.atOnce = atOnce;
    this.log = new RefreshLog(state);
    Consumer<RefreshRun> calibrate =
        new BaselineCalibration(new BaselineCosts(state), inventory, sources)::refreshed;
    this.refresher =
        new Refresher(
            inventory,
            new GenerationBuilder(serving, log),
            log,
            budget,
            clock,
            calibrate.andThen(listener::refreshed));
    this.scheduler = new RefreshScheduler(serving, refresher, budget, clock);
    this.verifier =
        new RollupVerifier(
            inventory, sources, serving.sessions(), scheduler::rebuildSoon, listener::verified);
    this.spotChecker = new SpotChecker(serving, verifier, budget, clock);
    this.publisher = new Publisher(state, serving, clock);
  }

  /**
   * Refreshes each materialization of a view and waits for all. One that fails does not stop the
   * others: its run has a {@link RefreshRun#failure()}.
   */
  public List<RefreshRun> refresh(String viewName, RefreshRequest request) {
    inventory.requireLead();
    MetricView view = inventory.views().get(viewName);
    sources.activity().touch(view);
    sources.expire(view.tables().keySet());
    return refreshAll(inventory.of(view), request).stream().map(this::publish).toList();
  }

  /** Refreshes one materialization on the calling thread. It returns nothing if that has gone. */
  public Optional<RefreshRun> build(MaterializationKey key) {
    return refresher.refresh(key, RefreshRequest.AUTO);
  }

  /** Compares each materialization of a view with its source. */
  public List<Verdict> verify(String viewName) {
    inventory.requireLead();
    return inventory.of(inventory.views().get(viewName)).stream().map(verifier::verify).toList();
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

  public RefreshScheduler scheduler() {
    return scheduler;
  }

  public SpotChecker spotChecker() {
    return spotChecker;
  }

  public Publisher publisher() {
    return publisher;
  }

  /** Refuses further runs, and waits a while for those under way to record their end. */
  public void stop() {
    refresher.stop();
  }

  /** Refreshes the finest first, on threads of its own, so that background work cannot delay it. */
  private List<RefreshRun> refreshAll(List<Materialization> ofOneView, RefreshRequest request) {
    ExecutorService workers =
        Executors.newFixedThreadPool(
            atOnce,
            new ThreadFactoryBuilder().setNameFormat("quern-refresh").setDaemon(true).build());
    try {
      List<Materialization> order = FinerRollups.finestFirst(ofOneView);
      Map<MaterializationKey, CompletableFuture<Optional<RefreshRun>>> runs = new LinkedHashMap<>();
      for (Materialization next : order) {
        runs.put(
            next.key(),
            FinerRollups.finerDone(order, next, runs)
                .thenApplyAsync(done -> refresher.refresh(next.key(), request), workers));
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
