package dev.quern.materializer.serving.freshness;

import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The one version of each source that a statement or a refresh reads. It is not thread-safe. */
public final class PinnedSources {
  private final SourceMonitor monitor;
  private final Function<TableName, Duration> bounds;
  private final Map<TableName, Observation> pinned = new HashMap<>();

  /** {@code bounds} says how old an observation of each table may be. */
  public PinnedSources(SourceMonitor monitor, Function<TableName, Duration> bounds) {
    this.monitor = monitor;
    this.bounds = bounds;
  }

  /** Pins the tables of a view, exactly as a session that has not been used yet will read them. */
  public static PinnedSources in(
      Session session, SourceMonitor monitor, MetricView view, Collection<TableName> tables) {
    var sources = new PinnedSources(monitor, table -> Duration.ZERO);
    sources.pinned.putAll(monitor.observeIn(session, tables));
    tables.forEach(table -> sources.requireFit(view, table));
    return sources;
  }

  /** Pins the tables of several queries, of any views, in a session that has not been used yet. */
  public static PinnedSources in(
      Session session, SourceMonitor monitor, List<MetricQuery> queries) {
    var sources = new PinnedSources(monitor, table -> Duration.ZERO);
    var tables = queries.stream().flatMap(query -> query.tables().stream()).distinct().toList();
    sources.pinned.putAll(monitor.observeIn(session, tables));
    queries.forEach(
        query -> query.tables().forEach(table -> sources.requireFit(query.view(), table)));
    return sources;
  }

  /**
   * Returns what a session that has not been used yet will read through the relations of {@code
   * tables}. That is newer than what is pinned here if a snapshot does not outlive its session.
   *
   * @param versioned the tables whose new version is worth the cost of finding it
   */
  public PinnedSources carryInto(Session session, Set<TableName> tables, Set<TableName> versioned) {
    var carried = new PinnedSources(monitor, bounds);
    carried.pinned.putAll(pinned);
    List<TableName> lapsed =
        tables.stream().filter(table -> !snapshot(table).outlivesSession()).toList();
    carried.pinned.putAll(
        monitor.observeIn(session, lapsed.stream().filter(versioned::contains).toList()));
    for (TableName table : lapsed) {
      if (!versioned.contains(table)) {
        carried.pinned.put(
            table, new Observation(session.pinWithoutScan(table), observation(table).began()));
      }
      if (!carried.relation(table).equals(relation(table))
          || !Column.areAlike(carried.snapshot(table).columns(), snapshot(table).columns())) {
        throw new SourceChangedException("table " + table + " has been redefined; read again");
      }
    }
    return carried;
  }

  /**
   * Pins those of the tables that are not pinned yet, and throws {@code SourceChangedException}
   * unless all have the columns that the view was compiled with.
   */
  public void pin(MetricView view, Collection<TableName> tables, Work work, Deadline deadline) {
    for (TableName table : tables) {
      if (!pinned.containsKey(table)) {
        Duration bound = bounds.apply(table);
        Observation seen =
            monitor
                .recent(table, bound, view.name())
                .orElseGet(() -> monitor.observe(table, bound, work, deadline));
        // The view may be newer than a reused observation.
        pinned.put(
            table, fits(view, seen) ? seen : monitor.observe(table, Duration.ZERO, work, deadline));
      }
      requireFit(view, table);
    }
  }

  public SourceMonitor monitor() {
    return monitor;
  }

  public boolean isPinned(TableName table) {
    return pinned.containsKey(table);
  }

  public Duration bound(TableName table) {
    return bounds.apply(table);
  }

  public Snapshot snapshot(TableName table) {
    return observation(table).snapshot();
  }

  public List<Snapshot> snapshots(Collection<TableName> tables) {
    return tables.stream().map(this::snapshot).toList();
  }

  public String relation(TableName table) {
    return snapshot(table).relation();
  }

  /** Returns when the earliest check of these tables began. */
  public Instant asOf(Collection<TableName> tables) {
    return tables.stream()
        .map(table -> observation(table).asOf())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private Observation observation(TableName table) {
    Observation found = pinned.get(table);
    if (found == null) {
      throw new IllegalStateException(table + " is not pinned");
    }
    return found;
  }

  private void requireFit(MetricView view, TableName table) {
    if (!fits(view, observation(table))) {
      throw monitor.columnsDiffer(view, table);
    }
  }

  private static boolean fits(MetricView view, Observation seen) {
    List<Column> compiled = view.columnsOf(seen.snapshot().table());
    return compiled != null && Column.areAlike(seen.snapshot().columns(), compiled);
  }
}
