package dev.quern.materializer.serving.freshness;

import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.materializer.serving.inventory.Generation;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Checks source tables when asked to, and remembers what it saw. */
public final class SourceMonitor {
  /** Below this bound, a check made in advance would hardly end before a query needs it. */
  private static final Duration SHORTEST_BOUND_AHEAD = Duration.ofSeconds(1);

  private static final Duration LONGEST_BOUND_AHEAD = Duration.ofDays(1);

  private static final Duration IDLE_AFTER = Duration.ofMinutes(15);

  private record Use(Duration bound, String view) {}

  private final Map<TableName, Use> inUse = new ConcurrentHashMap<>();
  private final Map<String, Instant> lastUseByView = new ConcurrentHashMap<>();
  private final Warehouse warehouse;
  private final Clock clock;
  private final JoinChecks joinChecks;
  private final Consumer<String> columnsChanged;
  private final Map<TableName, TableWatch> watches = new ConcurrentHashMap<>();

  /** {@code columnsChanged} is given the name of a view that has to be compiled again. */
  public SourceMonitor(Warehouse warehouse, Clock clock, Consumer<String> columnsChanged) {
    this.warehouse = warehouse;
    this.clock = clock;
    this.columnsChanged = columnsChanged;
    this.joinChecks = new JoinChecks(new SqlWriter(warehouse.connector().dialect()), clock);
  }

  /** Notes that a view was loaded, queried or refreshed. */
  public void touch(MetricView view) {
    lastUseByView.put(view.name(), clock.instant());
  }

  /** Tells whether a view was used lately. Only the sources of such views are polled. */
  public boolean isActive(MetricView view) {
    Instant last = lastUseByView.get(view.name());
    return last != null && clock.instant().isBefore(last.plus(IDLE_AFTER));
  }

  /** Knows, for each version of a source, whether joins to it match at most once. */
  public JoinChecks joinChecks() {
    return joinChecks;
  }

  /** Returns the table as it was less than {@code bound} ago, or as it is now if that is zero. */
  public Observation observe(TableName table, Duration bound, Work work) {
    return observe(table, bound, work, Deadline.NONE);
  }

  Observation observe(TableName table, Duration bound, Work work, Deadline deadline) {
    return watch(table)
        .observe(bound, () -> deadline.inSession(warehouse, work, session -> session.pin(table)));
  }

  /**
   * Returns the latest observation if it is young enough for a query, and marks the table to be
   * checked ahead of the next one.
   */
  public Optional<Observation> recent(TableName table, Duration bound, String view) {
    Optional<Observation> seen = watch(table).reusable(bound);
    Use known = inUse.get(table);
    if (seen.isPresent()
        && (known == null || bound.compareTo(known.bound()) < 0)
        && bound.compareTo(SHORTEST_BOUND_AHEAD) >= 0
        && bound.compareTo(LONGEST_BOUND_AHEAD) <= 0) {
      inUse.put(table, new Use(bound, view));
    }
    return seen;
  }

  /** Checks again each table whose last check served a query and is past half its allowed age. */
  public void checkAhead() {
    inUse.forEach(
        (table, use) -> {
          Duration half = use.bound().dividedBy(2);
          if (watch(table).reusable(half).isEmpty()) {
            inUse.remove(table);
            try {
              observe(table, half, Work.background(Work.Purpose.FRESHNESS, use.view()));
            } catch (QuernException leftToTheNextQuery) {
              // The next query makes its own check when this one runs out, and reports the fault.
            }
          }
        });
  }

  /** Observes the tables as a session that has not been used yet finds them. */
  Map<TableName, Observation> observeIn(Session session, Collection<TableName> tables) {
    // A session may fix its view of every table at its first call, so all checks begin before it.
    Map<TableName, Function<Snapshot, Observation>> checks = new LinkedHashMap<>();
    tables.forEach(table -> checks.put(table, watch(table).beginCheck()));
    Map<TableName, Observation> seen = new HashMap<>();
    checks.forEach((table, check) -> seen.put(table, check.apply(session.pin(table))));
    return seen;
  }

  /** Returns the latest observation, however old. */
  public Optional<Observation> latest(TableName table) {
    return watch(table).latest();
  }

  /** Makes the next use of these tables check them again. */
  public void expire(Collection<TableName> tables) {
    tables.forEach(table -> watch(table).expire());
  }

  /** Returns the latest instant at which all the tables were seen as the generation has them. */
  public Instant lastSeenCurrent(Generation generation, Collection<TableName> tables) {
    return tables.stream()
        .map(
            table ->
                watch(table)
                    .lastSeen(generation.mark(table).version())
                    .filter(generation.asOf()::isBefore)
                    .orElse(generation.asOf()))
        .min(Comparator.naturalOrder())
        .orElse(generation.asOf());
  }

  public boolean isWithin(Instant then, Duration bound) {
    return TableWatch.isWithin(then, bound, clock);
  }

  /**
   * Tells whether a source was last seen at another version than the generation's. Sources without
   * a version are left out, since only their age can be judged.
   */
  public boolean hasSeenChangeSince(Generation generation) {
    return generation.sources().keySet().stream()
        .flatMap(table -> latest(table).stream())
        .map(Observation::snapshot)
        .anyMatch(now -> now.isVersioned() && !generation.reflects(now));
  }

  /** Reports that a view is out of step with a table, and returns the error that ends the read. */
  QuernException columnsDiffer(MetricView view, TableName table) {
    columnsChanged.accept(view.name());
    return new SourceChangedException(
        "the columns of %s have changed since view %s was loaded; read again"
            .formatted(table, view.name()));
  }

  private TableWatch watch(TableName table) {
    TableWatch known = watches.get(table);
    return known != null ? known : watches.computeIfAbsent(table, name -> new TableWatch(clock));
  }
}
