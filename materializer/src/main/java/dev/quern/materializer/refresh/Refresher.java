package dev.quern.materializer.refresh;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.quern.materializer.refresh.build.GenerationBuilder;
import dev.quern.materializer.refresh.build.RefreshAttempt;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.refresh.runs.RefreshLog;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Retry;
import dev.quern.model.error.SourceChangedException;
import dev.quern.state.MaterializationKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Refreshes each materialization one run at a time, retries races, and records how it went. */
final class Refresher {
  private static final System.Logger LOG = System.getLogger(Refresher.class.getName());
  private static final int ATTEMPTS = 4;
  private static final long STOP_WAIT_SECONDS = 10;
  private static final Set<ErrorCode> SUGGESTS_DAMAGE =
      Set.of(ErrorCode.INTERNAL, ErrorCode.UNKNOWN_TABLE, ErrorCode.INVALID_DATA);

  /** A failure says nothing about a later definition, hence the fingerprint. */
  private record LastFailure(String fingerprint, RefreshProgress.Failed failed) {}

  private final Inventory inventory;
  private final GenerationBuilder builder;
  private final RefreshLog log;
  private final ComputeBudget computeBudget;
  private final Clock clock;
  private final Consumer<RefreshRun> listener;
  private final Map<MaterializationKey, Object> locks = new ConcurrentHashMap<>();
  private final Set<MaterializationKey> running = ConcurrentHashMap.newKeySet();
  private final Map<MaterializationKey, LastFailure> lastFailures = new ConcurrentHashMap<>();

  private final ReadWriteLock underWay = new ReentrantReadWriteLock();
  private volatile boolean stopped;

  Refresher(
      Inventory inventory,
      GenerationBuilder builder,
      RefreshLog log,
      ComputeBudget computeBudget,
      Clock clock,
      Consumer<RefreshRun> listener) {
    this.inventory = inventory;
    this.builder = builder;
    this.log = log;
    this.computeBudget = computeBudget;
    this.clock = clock;
    this.listener = listener;
  }

  /**
   * Waits for a refresh that is under way, then runs its own if the materialization still exists.
   */
  Optional<RefreshRun> refresh(MaterializationKey key, RefreshRequest request) {
    underWay.readLock().lock();
    try {
      if (stopped) {
        throw new QuernException(ErrorCode.SHUTTING_DOWN, "the server is shutting down");
      }
      Optional<RefreshRun> run;
      synchronized (locks.computeIfAbsent(key, any -> new Object())) {
        run = run(key, request);
      }
      run.ifPresent(listener);
      return run;
    } finally {
      underWay.readLock().unlock();
    }
  }

  /** Refuses further runs, and lets those under way record their end before the state closes. */
  void stop() {
    stopped = true;
    if (Uninterruptibles.tryLockUninterruptibly(
        underWay.writeLock(), STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
      underWay.writeLock().unlock();
    } else {
      LOG.log(System.Logger.Level.WARNING, "Stopping without waiting for a refresh");
    }
  }

  RefreshProgress progress(Materialization materialization) {
    if (running.contains(materialization.key())) {
      return new RefreshProgress.Running();
    }
    return lastFailure(materialization)
        .map(RefreshProgress.class::cast)
        .orElseGet(RefreshProgress.Idle::new);
  }

  private Optional<RefreshRun> run(MaterializationKey key, RefreshRequest request) {
    Instant started = clock.instant();
    running.add(key);
    try {
      return Retry.onSourceChange(
          ATTEMPTS,
          number -> inventory.find(key).map(current -> run(current, request, started, number)));
    } finally {
      running.remove(key);
    }
  }

  private RefreshRun run(
      Materialization current, RefreshRequest request, Instant started, int number) {
    RefreshAttempt attempt = attempt(current, request, null);
    QuernException failure = attempt.failure;
    // Anything but a rebuild from the source reads stored tables, which may be what is wrong.
    boolean readStored = attempt.strategy != RefreshStrategy.FULL || attempt.work < 0;
    if (failure != null && readStored && SUGGESTS_DAMAGE.contains(failure.code())) {
      String reason = "a refresh from what is stored failed: " + failure.getMessage();
      attempt = attempt(current, request, reason);
    }
    // A refresh never throws its failure: that of the last attempt is recorded as its result.
    if (number < ATTEMPTS && attempt.failure instanceof SourceChangedException moved) {
      throw moved;
    }
    return record(current, started, attempt);
  }

  private RefreshAttempt attempt(
      Materialization materialization, RefreshRequest request, @Nullable String rebuildReason) {
    RefreshAttempt attempt = new RefreshAttempt();
    try {
      builder.refresh(materialization, request, rebuildReason, attempt);
    } catch (QuernException known) {
      attempt.failure = known;
    } catch (RuntimeException cause) {
      LOG.log(System.Logger.Level.ERROR, "A refresh failed unexpectedly", cause);
      attempt.failure = new QuernException(ErrorCode.INTERNAL, cause.toString());
    }
    return attempt;
  }

  private RefreshRun record(
      Materialization materialization, Instant started, RefreshAttempt attempt) {
    Instant ended = clock.instant();
    QuernException cause = attempt.failure;
    RefreshRun.Failure failure =
        cause == null ? null : new RefreshRun.Failure(cause.code(), cause.getMessage());
    if (failure == null) {
      lastFailures.remove(materialization.key());
    } else if (failure.code() != ErrorCode.CANCELLED) {
      int times = 1 + lastFailure(materialization).map(RefreshProgress.Failed::times).orElse(0);
      var failed = new RefreshProgress.Failed(failure.message(), times, ended);
      lastFailures.put(
          materialization.key(), new LastFailure(materialization.row().fingerprint(), failed));
    }
    var run =
        new RefreshRun(
            materialization.view().name(),
            materialization.name(),
            started,
            attempt.strategy,
            attempt.reason,
            Duration.between(started, ended),
            attempt.sourceRowsRead,
            attempt.estimates,
            failure);
    log.add(run, materialization.row().fingerprint(), attempt.work);
    if (materialization.origin() == Origin.AUTO) {
      computeBudget.spend(run.duration());
    }
    return run;
  }

  private Optional<RefreshProgress.Failed> lastFailure(Materialization materialization) {
    return Optional.ofNullable(lastFailures.get(materialization.key()))
        .filter(last -> last.fingerprint().equals(materialization.row().fingerprint()))
        .map(LastFailure::failed);
  }
}
