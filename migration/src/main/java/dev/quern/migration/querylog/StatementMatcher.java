package dev.quern.migration.querylog;

import dev.quern.history.LoggedShape;
import dev.quern.migration.PolicyFreeViews;
import dev.quern.migration.imports.AggregateQuery;
import dev.quern.migration.imports.ViewMatch;
import dev.quern.model.access.RequiredRoles;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.rollup.Rollup;
import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.routing.Router;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Views;
import dev.quern.warehouse.NativeSql;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the shapes that a logged query asks of the views, in MEASURE() form or over their tables.
 */
public final class StatementMatcher {
  /** Of several views, the one that got furthest has the most telling reason. */
  private static final Comparator<QuernException> NEAREST_LAST =
      Comparator.comparing((QuernException refusal) -> refusal.code() != ErrorCode.UNKNOWN_TABLE)
          .thenComparing(
              refusal ->
                  refusal instanceof ViewMatch.Mismatch mismatch
                      ? mismatch.stage()
                      : ViewMatch.Stage.SOURCE);

  private final Views views;
  private final Views unguarded;
  private final Catalog warehouse;
  private final NativeSql engine;
  private final Planner planner;
  private final ZoneId zone;
  private final Instant now;
  private final Map<FunctionCall, Supplier<Optional<EngineFunction>>> probed = new HashMap<>();
  private final Map<String, Collection<Rollup>> declared = new HashMap<>();

  public StatementMatcher(
      Views views, Catalog warehouse, NativeSql engine, Planner planner, ZoneId zone, Instant now) {
    this.views = views;
    this.unguarded = PolicyFreeViews.of(views.all());
    this.warehouse = warehouse;
    this.engine = engine;
    this.planner = planner;
    this.zone = zone;
    this.now = now;
  }

  /** Throws a {@link QuernException} with the reason, if there is none. */
  List<LoggedShape> shapesOf(LoggedStatement logged) {
    List<MetricQuery> queries = queriesOf(new Words(logged.sql()));
    List<LoggedShape> shapes = new ArrayList<>();
    Duration each = logged.time().dividedBy(queries.size());
    for (MetricQuery query : queries) {
      RollupSpec.serving(query)
          .filter(
              shape ->
                  shapes.stream()
                      .noneMatch(
                          other ->
                              other.view().equals(query.view()) && other.shape().equals(shape)))
          .ifPresent(
              shape ->
                  shapes.add(
                      new LoggedShape(
                          query.view(),
                          shape,
                          logged.calls(),
                          each,
                          logged.sql(),
                          List.of(query))));
    }
    if (shapes.isEmpty()) {
      throw unmatched(
          queries.stream().anyMatch(MetricQuery::grouped)
              ? "no rollup can hold what it computes"
              : "it does not aggregate");
    }
    return shapes;
  }

  /** A view may have its table's name, so both readings are tried. */
  private List<MetricQuery> queriesOf(Words words) {
    List<MetricView> overItsTables =
        words.calls("measure") || words.calls("agg")
            ? List.of()
            : views.all().stream()
                .filter(
                    view ->
                        view.dataset().source().tables().keySet().stream()
                            .anyMatch(
                                table ->
                                    words.mentions(table.parts().get(table.parts().size() - 1))))
                .toList();
    List<QuernException> refusals = new ArrayList<>();
    List<MetricQuery> plain = new ArrayList<>();
    for (MetricView view : overItsTables) {
      try {
        plain.add(overTables(words, view));
      } catch (QuernException refusal) {
        refusals.add(refusal);
      }
    }
    if (!plain.isEmpty()) {
      return List.of(
          plain.stream().filter(this::hasDeclaredRollup).findFirst().orElse(plain.get(0)));
    }
    try {
      return overViews(words);
    } catch (QuernException refusal) {
      throw refusals.stream()
          .max(NEAREST_LAST)
          .orElse(
              views.all().stream().anyMatch(view -> words.mentions(view.name()))
                      || words.calls("measure")
                  ? refusal
                  : unmatched("it reads no view, nor the source of one"));
    }
  }

  /** A view that lacks a filtered column may have the whole condition as a dimension. */
  private MetricQuery overTables(Words words, MetricView view) {
    try {
      return overTables(Placeholders.fill(words, view.definition(), false), view);
    } catch (ViewMatch.Mismatch mismatch) {
      if (mismatch.stage() != ViewMatch.Stage.DIMENSIONS) {
        throw mismatch;
      }
      return overTables(Placeholders.fill(words, view.definition(), true), view);
    }
  }

  private MetricQuery overTables(Placeholders.Filled filled, MetricView view) {
    AggregateQuery query;
    try {
      query =
          AggregateQuery.read(
              filled.sql(),
              filled.open(),
              new ViewCatalog(view, warehouse, probed),
              engine,
              view.zone());
    } catch (QuernException refusal) {
      throw refusal.code() == ErrorCode.UNKNOWN_TABLE
          ? new QuernException(refusal.code(), refusal.getMessage() + " in view " + view.name())
          : refusal;
    }
    return ViewMatch.of(query, view, now);
  }

  private boolean hasDeclaredRollup(MetricQuery query) {
    return declared
        .computeIfAbsent(query.view().name(), name -> Rollup.declaredBy(query.view()).values())
        .stream()
        .anyMatch(rollup -> Router.serves(rollup, query));
  }

  private List<MetricQuery> overViews(Words words) {
    Placeholders.Filled filled = Placeholders.fill(words);
    Plan plan = planner.sketch(filled.sql(), filled.open(), unguarded, now, zone);
    if (plan.metricQueries().isEmpty() || plan.isProbe()) {
      throw unmatched("it asks for no rows of a view");
    }
    return plan.metricQueries().stream()
        .map(
            query ->
                new MetricQuery(
                    views.get(query.view().name()),
                    query.grouped(),
                    query.groups(),
                    query.restrictions(),
                    query.lookups(),
                    query.filters(),
                    query.formulas(),
                    query.measureNames()))
        .toList();
  }

  private static QuernException unmatched(String reason) {
    return new QuernException(ErrorCode.INVALID_QUERY, reason);
  }
}
