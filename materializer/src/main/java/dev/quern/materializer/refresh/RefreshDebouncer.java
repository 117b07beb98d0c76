package dev.quern.materializer.refresh;

import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds back a view's refresh while its tables keep changing, so that one load is one refresh. */
final class RefreshDebouncer {
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofSeconds(5);

  private record Wait(Instant began, Instant checked, Map<TableName, String> versions) {}

  private final SourceMonitor monitor;
  private final Clock clock;
  private final Map<String, Wait> waits = new ConcurrentHashMap<>();

  RefreshDebouncer(SourceMonitor monitor, Clock clock) {
    this.monitor = monitor;
    this.clock = clock;
  }

  /** Tells whether the tables have stopped changing. After a change, call it until they have. */
  boolean hasSettled(MetricView view, Set<TableName> tables) {
    Instant now = clock.instant();
    Wait wait = waits.get(view.name());
    if (wait != null && monitor.isWithin(wait.checked(), QUIET)) {
      return false;
    }
    Map<TableName, String> versions = versions(view, tables, wait == null ? QUIET : Duration.ZERO);
    if (wait != null
        && (wait.versions().equals(versions) || !monitor.isWithin(wait.began(), LONGEST))) {
      forget(view);
      return true;
    }
    waits.put(view.name(), new Wait(wait == null ? now : wait.began(), now, versions));
    return false;
  }

  void forget(MetricView view) {
    waits.remove(view.name());
  }

  private Map<TableName, String> versions(MetricView view, Set<TableName> tables, Duration age) {
    Work work = Work.background(Work.Purpose.FRESHNESS, view.name());
    Map<TableName, String> versions = new HashMap<>();
    for (TableName table : tables) {
      try {
        Snapshot now = monitor.observe(table, age, work).snapshot();
        versions.put(table, now.isVersioned() ? now.version() : "unversioned");
      } catch (QuernException unreadable) {
        // A load may be half way through replacing it.
        versions.put(table, "unreadable");
      }
    }
    return versions;
  }
}
