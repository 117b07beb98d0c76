package dev.quern.materializer;

import dev.quern.materializer.advisor.Advisor;
import dev.quern.materializer.advisor.decisions.AdvisorReport;
import dev.quern.materializer.advisor.overrides.Overrides;
import dev.quern.materializer.refresh.RefreshScheduler;
import dev.quern.materializer.refresh.publish.Publisher;
import dev.quern.materializer.refresh.verification.SpotChecker;
import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.tier.LocalTier;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.state.StateDatabase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Refreshes, advises, audits and drops old tables unasked, so that none waits for another. */
final class BackgroundWork {
  private static final System.Logger LOG = System.getLogger(BackgroundWork.class.getName());
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);
  private static final long STOP_WAIT_SECONDS = 10;

  private final RefreshScheduler scheduler;
  private final Advisor advisor;
  private final Overrides oversight;
  private final SpotChecker auditor;
  private final Inventory inventory;
  private final SourceMonitor sources;
  private final LocalTier tier;
  private final Publisher publisher;
  private final BackgroundSessions sessions;
  private final PauseSwitch pause;
  private final Replica replica;
  private final Duration adviseEvery;
  private final MaterializerEvents events;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(7, BackgroundWork::daemon);
  private final ExecutorService refreshers;
  private final Object advising = new Object();

  BackgroundWork(
      RefreshScheduler scheduler,
      Advisor advisor,
      Overrides oversight,
      SpotChecker auditor,
      Inventory inventory,
      SourceMonitor sources,
      LocalTier tier,
      Publisher publisher,
      BackgroundSessions sessions,
      PauseSwitch pause,
      Replica replica,
      MaterializerConfig config,
      MaterializerEvents events) {
    this.scheduler = scheduler;
    this.advisor = advisor;
    this.oversight = oversight;
    this.auditor = auditor;
    this.inventory = inventory;
    this.sources = sources;
    this.tier = tier;
    this.publisher = publisher;
    this.sessions = sessions;
    this.pause = pause;
    this.replica = replica;
    this.adviseEvery = config.advisor().interval();
    this.events = events;
    this.refreshers =
        Executors.newFixedThreadPool(config.maxConcurrentRefreshes(), BackgroundWork::daemon);
    StateDatabase.unlessDown(this::followPauseSwitch);
  }

  /** Another server may have thrown it. */
  synchronized void followPauseSwitch() {
    if (!pause.isOn()) {
      sessions.resume();
    } else if (!sessions.isPaused()) {
      sessions.pause();
    }
  }

  void start() {
    repeat(asLeader(this::startRefreshes), Duration.ZERO, LOOK_EVERY);
    repeat(asLeader(this::advise), adviseEvery, adviseEvery);
    repeat(asLeader(auditor::auditIfDue), LOOK_EVERY, LOOK_EVERY);
    repeat(unlessPaused(sources::checkAhead), LOOK_EVERY, LOOK_EVERY);
    repeat(unlessPaused(tier::fill), LOOK_EVERY, LOOK_EVERY);
    repeat(asLeader(publisher::keepUp), LOOK_EVERY, LOOK_EVERY);
    // Also while paused, or refreshes on request would fill the disk.
    repeat(inventory::sweep, Duration.ZERO, LOOK_EVERY);
  }

  /** Each refresh records its own failure, so nothing waits for them. */
  private void startRefreshes() {
    var unused = queueRefreshes();
  }

  synchronized void pause() {
    pause.turnOn();
    sessions.pause();
  }

  synchronized void resume() {
    pause.turnOff();
    sessions.resume();
  }

  void stopLeading() {
    sessions.cancelRunning();
    publisher.forget();
  }

  boolean isPaused() {
    return sessions.isPaused();
  }

  /** One round of all but the advisor, waited for. */
  void refreshWhatIsDue() {
    unlessPaused(auditor::auditIfDue).run();
    queueRefreshes().join();
    unlessPaused(publisher::keepUp).run();
    inventory.sweep();
  }

  private CompletableFuture<Void> queueRefreshes() {
    return scheduler.queueWhatIsDue(
        refresh -> refreshers.execute(() -> sessions.unasked(refresh)),
        () -> isWanted() && replica.standing().leads());
  }

  private boolean isWanted() {
    return !isPaused() && !threads.isShutdown();
  }

  private Runnable asLeader(Runnable work) {
    return unlessPaused(
        () -> {
          if (replica.standing().leads()) {
            work.run();
          }
        });
  }

  private Runnable unlessPaused(Runnable work) {
    return () -> {
      try {
        if (isWanted()) {
          sessions.unasked(work);
        }
      } catch (QuernException failure) {
        if (failure.code() != ErrorCode.CANCELLED) {
          throw failure;
        }
      }
    };
  }

  AdvisorReport advise() {
    synchronized (advising) {
      oversight.beforeRound();
      AdvisorReport report = advisor.run();
      if (oversight.afterRound(report)) {
        events.advised(report);
      }
      return report;
    }
  }

  /** Starts nothing more, cancels what is running, and waits for that. */
  void stop() {
    threads.shutdown();
    refreshers.shutdown();
    sessions.close();
    try {
      if (!threads.awaitTermination(STOP_WAIT_SECONDS, TimeUnit.SECONDS)
          || !refreshers.awaitTermination(STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
        LOG.log(System.Logger.Level.WARNING, "Stopping without waiting for background work");
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // each round reports its own failure
  private void repeat(Runnable work, Duration first, Duration every) {
    Runnable round =
        () -> {
          try {
            StateDatabase.unlessDown(work);
          } catch (RuntimeException | Error failure) {
            // Anything that escaped would silently end all later rounds.
            LOG.log(System.Logger.Level.ERROR, "Background work failed", failure);
          }
        };
    threads.scheduleWithFixedDelay(
        round, first.toMillis(), Math.max(1, every.toMillis()), TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable task) {
    var thread = new Thread(task, "quern-background");
    thread.setDaemon(true);
    return thread;
  }
}
