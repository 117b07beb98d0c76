package dev.quern.rewriter.rollup;

import com.google.common.collect.Sets;
import dev.quern.model.view.MaterializationDefinition;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.Policies;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Collects the grain and components that some dimensions, filters and measures need. */
final class SpecBuilder {
  /** With more roles than this, the columns behind the masks join the grain instead. */
  private static final int MAX_MASKING_ROLES = 4;

  private final MetricView view;
  private final List<Expr> grain = new ArrayList<>();
  private final List<Aggregate> components = new ArrayList<>(List.of(Aggregate.ROW_COUNT));

  private SpecBuilder(MetricView view) {
    this.view = view;
  }

  static RollupSpec declared(MetricView view, Declaration declaration) {
    SpecBuilder spec = new SpecBuilder(view);
    view.perQueryFilter().forEach(spec::addGrain);
    if (declaration.definition().type() == MaterializationDefinition.Type.UNAGGREGATED) {
      view.access().rowFilter().forEach(spec::addGrain);
      view.dimensions().forEach(dimension -> spec.addGrain(dimension.expr()));
      view.measures()
          .forEach(measure -> spec.grain.addAll(measure.formula().find(SourceColumn.class)));
      spec.grain.removeIf(column -> !view.dataset().branchOf(column).isEmpty());
      return RollupSpec.of(spec.grain, List.of());
    }
    for (MetricView masked : maskedVariants(view, declaration)) {
      SpecBuilder own = new SpecBuilder(masked);
      masked.exprsOf(declaration.dimensions()).forEach(own::addGrain);
      own.addMeasures(masked.exprsOf(declaration.measures()));
      spec.grain.addAll(own.grain);
      spec.components.addAll(own.components);
    }
    return RollupSpec.of(spec.grain, spec.components);
  }

  /** Returns the view masked for each combination of the roles that the declared columns test. */
  private static List<MetricView> maskedVariants(MetricView view, Declaration declaration) {
    Set<String> roles = new TreeSet<>();
    declaration.columns().forEach(column -> column.expr().rolesTested().forEach(roles::add));
    return roles.isEmpty() || roles.size() > MAX_MASKING_ROLES
        ? List.of(view)
        : Sets.powerSet(roles).stream().map(mix -> Policies.masked(view, mix)).toList();
  }

  /** Returns what declaring a measure adds to a materialization. */
  static RollupSpec of(MetricView view, Measure measure) {
    SpecBuilder spec = new SpecBuilder(view);
    spec.addMeasures(List.of(measure.formula()));
    return RollupSpec.of(spec.grain, spec.components);
  }

  static Optional<RollupSpec> shapeOf(MetricQuery query) {
    if (!query.grouped()) {
      return Optional.empty();
    }
    // With the row filter's columns one rollup serves every user, unless it could then not merge.
    List<Expr> policy = query.view().access().rowFilter();
    return (policy.isEmpty()
            ? Optional.<RollupSpec>empty()
            : shapeOf(query, policy, aggregate -> false))
        // A distinct count is cheapest stored as it is; failing that, its key joins the grain.
        .or(() -> shapeOf(query, List.of(), aggregate -> false))
        .or(() -> shapeOf(query, policy, Aggregate::distinct));
  }

  private static Optional<RollupSpec> shapeOf(
      MetricQuery query, List<Expr> further, Predicate<Aggregate> inGrain) {
    SpecBuilder spec = new SpecBuilder(query.view());
    further.forEach(spec::addGrain);
    spec.add(query, inGrain);
    return Rollup.of(
            query.view(), RollupSpec.of(Derivation.minimalCover(spec.grain), spec.components))
        .filter(rollup -> rollup.read(query, "") instanceof Match.Found)
        .map(Rollup::spec);
  }

  private void addMeasures(List<Expr> formulas) {
    add(view.allRows().grouping(List.of(), formulas), aggregate -> false);
  }

  private void add(MetricQuery query, Predicate<Aggregate> inGrain) {
    for (MetricQuery part : new DecomposedQuery(query).parts()) {
      part.groups().forEach(this::addGrain);
      part.conditions().forEach(this::addGrain);
      part.lookupConditions().forEach(this::addGrain);
      for (Aggregate aggregate : Expr.findIn(part.formulas(), Aggregate.class)) {
        if (inGrain.test(aggregate)) {
          aggregate.children().forEach(this::addGrain);
        } else {
          addAggregate(aggregate);
        }
      }
    }
  }

  /** Adds the dimensions that an expression is computed from, with time as coarse as possible. */
  private void addGrain(Expr expr) {
    if (isStorable(expr)
        || InstantBucket.of(expr, expr).filter(hour -> isStorable(hour.instant())).isPresent()) {
      grain.add(expr);
      return;
    }
    // Midnight in UTC is not even a full hour in some zones.
    bucket(expr, view.zone())
        .or(() -> bucket(expr, ZoneId.of("UTC")))
        .ifPresentOrElse(grain::add, () -> expr.children().forEach(this::addGrain));
  }

  private Optional<Expr> bucket(Expr expr, ZoneId zone) {
    return TimeUse.of(InstantRange.of(expr).flatMap(range -> range.onClockOf(zone)).orElse(expr))
        .filter(use -> isStorable(StoredTimes.withoutZone(use.time())))
        .flatMap(use -> use.coarsestUnit().map(unit -> Calls.truncate(unit, use.time())));
  }

  private boolean isStorable(Expr expr) {
    return expr instanceof SourceColumn
        || (expr.isStable()
            && expr.contains(SourceColumn.class)
            && view.dimensionOf(expr).isPresent());
  }

  /** Stores what the view defines. What a query or the clock adds is applied to the grain. */
  private void addAggregate(Aggregate aggregate) {
    Optional<Aggregate> stored =
        view.measures().stream()
            .flatMap(measure -> measure.formula().find(Aggregate.class).stream())
            .filter(own -> own.args().stream().allMatch(Expr::isStable))
            .map(
                own ->
                    own.withConditions(own.conditions().stream().filter(Expr::isStable).toList()))
            .filter(own -> Components.covers(own, aggregate))
            .max(Comparator.comparingInt(own -> own.conditions().size()));
    if (stored.isEmpty()
        && !aggregate.args().stream().allMatch(arg -> isStorable(arg) || arg instanceof Literal)) {
      aggregate.children().forEach(this::addGrain);
      return;
    }
    Aggregate component = stored.orElseGet(() -> aggregate.withConditions(List.of()));
    components.add(component);
    components.addAll(Components.auxiliaries(component));
    Components.furtherConditions(component, aggregate).forEach(this::addGrain);
  }
}
