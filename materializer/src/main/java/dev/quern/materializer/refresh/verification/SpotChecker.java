package dev.quern.materializer.refresh.verification;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.refresh.runs.ComputeBudget;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.inventory.Origin;
import dev.quern.model.error.QuernException;
import dev.quern.state.MaterializationKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Now and then compares a few random partitions of one materialization with the source. */
public final class SpotChecker {
  private static final System.Logger LOG = System.getLogger(SpotChecker.class.getName());
  private static final Duration SHORTEST_INTERVAL = Duration.ofMinutes(10);

  /** Keeps spot checks to a hundredth of the time, even where a partition costs a whole scan. */
  private static final int INTERVAL_PER_WORK = 100;

  private final Inventory inventory;
  private final RollupVerifier verifier;
  private final SourceMonitor sources;
  private final ComputeBudget computeBudget;
  private final Clock clock;

  @GuardedBy("this")
  private final Map<MaterializationKey, Instant> lastTried = new HashMap<>();

  @GuardedBy("this")
  private Instant next;

  public SpotChecker(
      Inventory inventory,
      SourceMonitor sources,
      RollupVerifier verifier,
      ComputeBudget computeBudget,
      Clock clock) {
    this.inventory = inventory;
    this.verifier = verifier;
    this.sources = sources;
    this.computeBudget = computeBudget;
    this.clock = clock;
    this.next = clock.instant().plus(SHORTEST_INTERVAL);
  }

  /** Checks the materialization that has waited longest, unless it is too soon after the last. */
  public synchronized void checkIfDue() {
    Instant began = clock.instant();
    if (began.isBefore(next)) {
      return;
    }
    try {
      inventory.all().stream()
          .filter(this::isWorthChecking)
          .min(Comparator.comparing(this::lastTried))
          .ifPresent(this::check);
    } finally {
      Duration earned = Duration.between(began, clock.instant()).multipliedBy(INTERVAL_PER_WORK);
      next = clock.instant().plus(Collections.max(List.of(SHORTEST_INTERVAL, earned)));
    }
  }

  private synchronized Instant lastTried(Materialization materialization) {
    return lastTried.getOrDefault(materialization.key(), Instant.MIN);
  }

  private boolean isWorthChecking(Materialization materialization) {
    Generation built = materialization.generation();
    return built != null
        && built.isVersioned()
        && sources.isActive(materialization.view())
        && !sources.hasSeenChangeSince(built)
        && (materialization.origin() == Origin.DECLARED || !computeBudget.isSpent());
  }

  @GuardedBy("this")
  private void check(Materialization materialization) {
    Instant began = clock.instant();
    lastTried.put(materialization.key(), began);
    try {
      verifier.sample(materialization);
    } catch (QuernException failure) {
      LOG.log(System.Logger.Level.INFO, "An audit was given up: {0}", failure.code());
    } finally {
      if (materialization.origin() == Origin.AUTO) {
        computeBudget.spend(Duration.between(began, clock.instant()));
      }
    }
  }
}
