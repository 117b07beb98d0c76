package dev.quern.materializer.serving;

import static java.util.Objects.requireNonNull;

import dev.quern.materializer.serving.freshness.Observation;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.view.MetricView;
import dev.quern.warehouse.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Records what a statement's routes depended on: the versions of its sources, and the list of
 * materializations. While those are unchanged, routing the same plan again would give the same
 * routes and the same rows.
 */
public final class CacheValidator {
  /** {@code listed} is the same list object that the inventory gave. */
  record Entry(ServedRoute route, List<Materialization> listed, List<Snapshot> sources) {}

  private final List<Entry> entries;
  private final Map<TableName, Duration> bounds;

  CacheValidator(List<Entry> entries, Map<TableName, Duration> bounds) {
    this.entries = entries;
    this.bounds = bounds;
  }

  /**
   * Returns the routes with a new {@code asOf} if they still hold. It never waits: if a freshness
   * check is due, it returns nothing.
   */
  @SuppressWarnings("ReferenceEquality") // any change to a view's entries makes a new list
  Optional<List<ServedRoute>> revalidate(Inventory inventory, SourceMonitor monitor) {
    List<ServedRoute> routes = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      ServedRoute served = entry.route();
      MetricView view = served.route().query().view();
      if (inventory.of(view) != entry.listed()) {
        return Optional.empty();
      }
      Instant asOf = Instant.MAX;
      for (Snapshot then : entry.sources()) {
        Duration bound = requireNonNull(bounds.get(then.table()));
        Observation now = monitor.recent(then.table(), bound, view.name()).orElse(null);
        if (now == null || !isSame(now.snapshot(), then)) {
          return Optional.empty();
        }
        asOf = now.asOf().isBefore(asOf) ? now.asOf() : asOf;
      }
      routes.add(new ServedRoute(served.route(), asOf, null, served.tier()));
    }
    return Optional.of(routes);
  }

  @SuppressWarnings("ReferenceEquality") // a short cut
  private static boolean isSame(Snapshot now, Snapshot then) {
    return now == then
        || (now.isVersioned()
            && now.version().equals(then.version())
            && Column.areAlike(now.columns(), then.columns()));
  }
}
