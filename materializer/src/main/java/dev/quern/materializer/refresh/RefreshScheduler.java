package dev.quern.materializer.refresh;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.refresh.build.FinerRollups;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.serving.freshness.AgeLimit;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.model.view.RefreshMode;
import dev.quern.model.view.Schedule;
import dev.quern.rewriter.view.MetricView;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Refreshes, in views with {@code refresh: auto}, what is unbuilt, scheduled or out of date. */
final class RefreshScheduler {
  private static final System.Logger LOG = System.getLogger(RefreshScheduler.class.getName());
  private static final long SHORTEST_POLL_SECONDS = 1;
  private static final long LONGEST_POLL_SECONDS = 60;

  private final Inventory inventory;
  private final Refresher refresher;
  private final SourceMonitor monitor;
  private final ComputeBudget computeBudget;
  private final Clock clock;
  private final RefreshDebouncer debouncer;
  private final Set<MaterializationKey> quarantined = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private final Map<MaterializationKey, CompletableFuture<Boolean>> queued = new HashMap<>();

  private final Map<MaterializationKey, Instant> lastEnded = new ConcurrentHashMap<>();

  RefreshScheduler(
      Inventory inventory,
      SourceMonitor monitor,
      Refresher refresher,
      ComputeBudget computeBudget,
      Clock clock) {
    this.inventory = inventory;
    this.refresher = refresher;
    this.monitor = monitor;
    this.computeBudget = computeBudget;
    this.clock = clock;
    this.debouncer = new RefreshDebouncer(monitor, clock);
  }

  /** Schedules a rebuild of a quarantined materialization, even under {@code refresh: manual}. */
  void rebuildSoon(MaterializationKey key) {
    quarantined.add(key);
  }

  /**
   * Hands what is due to the workers, each after those that it could be computed from.
   *
   * @param wanted asked before each view is looked at, and before each refresh starts
   * @return done when all that is queued has ended
   */
  synchronized CompletableFuture<Void> queueWhatIsDue(Executor workers, BooleanSupplier wanted) {
    queued.values().removeIf(CompletableFuture::isDone);
    quarantined.removeIf(key -> inventory.find(key).isEmpty());
    for (MetricView view : inventory.views().stars()) {
      Set<MaterializationKey> due = wanted.getAsBoolean() ? dueIn(view) : Set.of();
      if (!due.isEmpty()) {
        FinerRollups.queue(
            inventory.of(view),
            next -> due.contains(next.key()),
            queued,
            next -> refresh(next, wanted),
            workers);
      }
    }
    return CompletableFuture.allOf(queued.values().toArray(CompletableFuture<?>[]::new));
  }

  /** Returns whether it ran. */
  private boolean refresh(Materialization due, BooleanSupplier wanted) {
    try {
      // While it waited, a request or a reload may have dealt with it.
      boolean isStillDue =
          wanted.getAsBoolean()
              && inventory
                  .find(due.key())
                  .filter(now -> now.row().revision().equals(due.row().revision()) && mayStart(now))
                  .isPresent();
      if (isStillDue) {
        StateDatabase.unlessDown(() -> refresher.refresh(due.key(), RefreshRequest.AUTO));
        lastEnded.put(due.key(), clock.instant());
      }
      return isStillDue;
    } catch (RuntimeException | Error failure) {
      // The future would swallow the failure.
      LOG.log(System.Logger.Level.ERROR, "A background refresh failed", failure);
      return false;
    }
  }

  @GuardedBy("this")
  private Set<MaterializationKey> dueIn(MetricView view) {
    Set<MaterializationKey> due = new HashSet<>();
    Set<MaterializationKey> changed = new HashSet<>();
    Set<TableName> tables = new HashSet<>();
    for (Materialization each : inventory.of(view)) {
      Generation built = each.generation();
      if (built != null && quarantined.contains(each.key())) {
        // It is looked up again, since it may have been quarantined after the list was made.
        if (inventory.find(each.key()).map(Materialization::generation).isPresent()) {
          quarantined.remove(each.key());
        }
      }
      if (queued.containsKey(each.key()) || !mayStart(each)) {
        continue;
      }
      if (built == null || isDueByTime(each, built)) {
        due.add(each.key());
      } else if (followsChanges(view) && hasChanged(view, built)) {
        changed.add(each.key());
        tables.addAll(built.sources().keySet());
      }
    }
    if (changed.isEmpty()) {
      debouncer.forget(view);
    } else if (debouncer.hasSettled(view, tables)) {
      due.addAll(changed);
    }
    return due;
  }

  private boolean mayStart(Materialization materialization) {
    return (materialization.view().refresh() == RefreshMode.AUTO
            || quarantined.contains(materialization.key()))
        && refresher.progress(materialization).allowsStart(clock.instant())
        && (materialization.origin() == Origin.DECLARED || !computeBudget.isSpent());
  }

  private boolean isDueByTime(Materialization materialization, Generation built) {
    MetricView view = materialization.view();
    Schedule schedule = view.definition().materialization().schedule();
    if (schedule != null) {
      return schedule
          .nextAfter(built.asOf(), view.zone())
          .filter(next -> !next.isAfter(clock.instant()))
          .isPresent();
    }
    boolean hasFailed = refresher.progress(materialization) instanceof RefreshProgress.Failed;
    return monitor.isActive(view) && (hasFailed || hasAged(materialization, built));
  }

  private boolean followsChanges(MetricView view) {
    return view.definition().materialization().schedule() == null && monitor.isActive(view);
  }

  /**
   * Tells whether an unversioned materialization is due. Its age counts from the end of the last
   * refresh, so that a slow one does not run without a break.
   */
  private boolean hasAged(Materialization materialization, Generation built) {
    MetricView view = materialization.view();
    Duration refreshInterval = AgeLimit.refreshInterval(view);
    return !built.isVersioned()
        && AgeLimit.isStated(view)
        && !monitor.isWithin(built.asOf(), refreshInterval)
        && !monitor.isWithin(
            lastEnded.getOrDefault(materialization.key(), built.asOf()), refreshInterval);
  }

  private boolean hasChanged(MetricView view, Generation built) {
    Work work = Work.background(Work.Purpose.FRESHNESS, view.name());
    try {
      built.sources().keySet().forEach(table -> monitor.observe(table, pollInterval(view), work));
    } catch (QuernException unreadable) {
      // The refresh meets the same fault, records it and backs off.
      return true;
    }
    return monitor.hasSeenChangeSince(built);
  }

  /**
   * Returns half the allowed staleness, so that a change is usually merged before that runs out.
   */
  private static Duration pollInterval(MetricView view) {
    long half = view.maxStaleness().toSeconds() / 2;
    return Duration.ofSeconds(
        Math.max(SHORTEST_POLL_SECONDS, Math.min(half, LONGEST_POLL_SECONDS)));
  }
}
