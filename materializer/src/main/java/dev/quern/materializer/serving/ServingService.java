package dev.quern.materializer.serving;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.quern.materializer.serving.execution.BackgroundSessions;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.materializer.serving.freshness.PinnedSources;
import dev.quern.materializer.serving.freshness.SourceMonitor;
import dev.quern.materializer.serving.freshness.ViewActivity;
import dev.quern.materializer.serving.inventory.Inventory;
import dev.quern.materializer.serving.inventory.Materialization;
import dev.quern.materializer.serving.tier.LocalTier;
import dev.quern.model.error.SourceChangedException;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.render.SqlWriter;
import dev.quern.rewriter.routing.Candidate;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Routes statements to what is built and fresh. Refresh publishes to its {@link #inventory}, and it
 * knows nothing of refresh. Routing takes no shared lock and does not touch the state database.
 */
public final class ServingService {
  private static final Duration ANY_AGE = ChronoUnit.FOREVER.getDuration();

  private final Inventory inventory;
  private final BackgroundSessions sessions;
  private final SourceMonitor monitor;
  private final ViewActivity activity;

  private final MatchProbes probes;
  private final PendingChanges changes;
  private final LocalTier tier;
  private final SqlWriter writer;

  /** {@code onColumnsChanged} is given the name of a view that has to be compiled again. */
  public ServingService(
      Warehouse warehouse,
      Inventory inventory,
      long localTierBytes,
      Consumer<String> onColumnsChanged,
      Clock clock) {
    this.inventory = inventory;
    this.sessions = new BackgroundSessions(warehouse);
    this.writer = sessions.writer();
    this.monitor = new SourceMonitor(warehouse, clock, onColumnsChanged);
    this.activity = monitor.activity();
    this.probes = new MatchProbes(warehouse, writer);
    this.changes = new PendingChanges(warehouse, clock);
    this.tier = new LocalTier(inventory, sessions, warehouse.connector(), localTierBytes, clock);
  }

  public Inventory inventory() {
    return inventory;
  }

  public SourceMonitor sources() {
    return monitor;
  }

  public BackgroundSessions sessions() {
    return sessions;
  }

  public LocalTier localTier() {
    return tier;
  }

  /** Sets the views to serve. A new view counts as in use. */
  public void serve(Views views) {
    for (MetricView view : views.all()) {
      if (inventory.views().find(view.name()).isEmpty()) {
        activity.touch(view);
      }
    }
    inventory.serve(views);
  }

  /**
   * Checks freshness, routes each aggregation, and holds the chosen tables until the statement is
   * closed.
   *
   * @throws SourceChangedException if a source no longer has the columns that its view was compiled
   *     with; the view has been reloaded by then, so plan again
   */
  public RoutedStatement route(Plan plan, RoutingOptions options, Deadline deadline) {
    plan.metricQueries().forEach(query -> activity.touch(query.view()));
    boolean versionsMatter =
        options.result() == RoutingOptions.Result.CACHED || couldUseStoredTables(plan, options);
    var required = new RequiredTables(plan.metricQueries());
    var sources =
        new PinnedSources(
            monitor,
            table ->
                versionsMatter || !isReadAfresh(table) ? required.tightestBound(table) : ANY_AGE);
    // Taken before routing, so that a validator never vouches for a list that routing did not see.
    List<List<Materialization>> listed =
        plan.metricQueries().stream().map(query -> inventory.of(query.view())).toList();
    var holds = new TableHolds(inventory);
    try {
      var router =
          new QueryRouter(inventory, sources, holds, probes, changes, options, required, deadline);
      List<RoutedPart> parts =
          routeAll(
              plan,
              router,
              versionsMatter ? QueryRouter.Versions.FRESH_ENOUGH : QueryRouter.Versions.NONE);
      if (!agreeOnVersions(parts)) {
        parts = routeAll(plan, router, QueryRouter.Versions.PINNED);
      }
      return new RoutedStatement(
          versionsMatter ? parts : parts.stream().map(part -> asRead(part, plan.now())).toList(),
          listed,
          executable(plan, parts, sources),
          options.result(),
          sources,
          changes,
          holds);
    } catch (RuntimeException failure) {
      holds.close();
      throw failure;
    }
  }

  /** Returns a cached answer's routes as of now, if they still hold. It never waits. */
  public Optional<List<ServedRoute>> revalidate(CacheValidator validator) {
    Optional<List<ServedRoute>> routes = validator.revalidate(inventory, monitor);
    routes.ifPresent(served -> served.forEach(each -> activity.touch(each.route().query().view())));
    return routes;
  }

  private ExecutableSql executable(Plan plan, List<RoutedPart> parts, PinnedSources sources) {
    Relation statement = plan.assemble(parts.stream().map(RoutedPart::route).toList());
    List<String> stored = new ArrayList<>();
    for (RoutedPart part : parts) {
      Candidate used = part.route().candidate();
      if (used != null && !part.readsSources()) {
        tier.count(new MaterializationKey(part.route().query().view().name(), used.name()));
        stored.add(requireNonNull(part.storedTable()));
      }
    }
    return new ExecutableSql(
        statement.types(),
        stored.size() == parts.size()
            ? tier.statement(statement, stored, plan.now())
            : Optional.empty(),
        () -> writer.write(statement, sources::relation, plan.now()));
  }

  private boolean couldUseStoredTables(Plan plan, RoutingOptions options) {
    return options.materializations() == RoutingOptions.Materializations.ALLOWED
        && plan.metricQueries().stream()
            .flatMap(query -> inventory.of(query.view()).stream())
            .anyMatch(materialization -> materialization.generation() != null);
  }

  /** Tells whether a run reads the table as it is then, however old its snapshot. */
  private boolean isReadAfresh(TableName table) {
    return monitor.latest(table).filter(seen -> !seen.snapshot().outlivesSession()).isPresent();
  }

  private RoutedPart asRead(RoutedPart part, Instant began) {
    return part.versions().keySet().stream().allMatch(this::isReadAfresh)
        ? new RoutedPart(
            part.route(), null, part.onSources(), part.versions(), part.unversioned(), began)
        : part;
  }

  private static List<RoutedPart> routeAll(
      Plan plan, QueryRouter router, QueryRouter.Versions accepted) {
    List<RoutedPart> parts = new ArrayList<>();
    for (MetricQuery query : plan.metricQueries()) {
      parts.add(router.route(query, accepted));
    }
    return parts;
  }

  private static boolean agreeOnVersions(List<RoutedPart> parts) {
    if (parts.size() < 2) {
      return true;
    }
    Map<TableName, String> first = new HashMap<>();
    parts.forEach(part -> part.versions().forEach(first::putIfAbsent));
    Set<TableName> moving =
        parts.stream()
            .filter(RoutedPart::readsSources)
            .flatMap(part -> part.unversioned().stream())
            .collect(toSet());
    return parts.stream()
        .allMatch(
            part ->
                first.entrySet().containsAll(part.versions().entrySet())
                    && (part.readsSources()
                        || Collections.disjoint(moving, part.versions().keySet())));
  }
}
