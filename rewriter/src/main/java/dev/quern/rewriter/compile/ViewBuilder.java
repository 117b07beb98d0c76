package dev.quern.rewriter.compile;

import static java.util.function.Predicate.not;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.MaterializationDefinition;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.algebra.Window;
import dev.quern.rewriter.measure.TimeShift;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewParameter;
import dev.quern.rewriter.view.WindowColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Compiles one view on its base. */
record ViewBuilder(
    ViewDefinition definition,
    ViewDefaults defaults,
    List<ViewParameter> parameters,
    ViewBase base,
    SourceResolver sources,
    FaultCollector faults) {

  MetricView build() {
    Dataset inner = base.dataset();

    if (inner.source() instanceof CombinedSource && !definition.isModel()) {
      refuseKeysOfStars();
    }
    JoinTree tree = new JoinTree(base.columns());
    List<Join> joins =
        new JoinCompiler(definition.name(), inner.joins(), tree, sources, faults)
            .compile(definition.from().joins());
    BranchRules branches = new BranchRules(Dataset.of(inner.source()).withJoins(joins));
    ViewScope names = new ViewScope(tree, base.measures(), sources.environment(), faults);
    DimensionCompiler dimensions =
        new DimensionCompiler(definition.name(), names, tree, branches, faults);
    addColumnsOfParts(names);
    definition.dimensions().forEach(dimensions::add);
    definition
        .measures()
        .forEach(new MeasureCompiler(names, branches, sources.environment(), faults)::add);

    Snippet ownFilter = definition.from().filter();
    List<Expr> filter = ownFilter == null ? List.of() : dimensions.filter(ownFilter);
    List<Expr> perQuery =
        filter.stream().filter(each -> isPerQuery(each, dimensions.windows())).toList();
    Dataset rows =
        filtered(
            joins, filter.stream().filter(not(perQuery::contains)).toList(), dimensions.windows());
    Snippet ownPolicy = definition.access().rowFilter();
    List<Expr> rowFilter = ownPolicy == null ? List.of() : dimensions.rowFilter(ownPolicy);
    ViewDefinition versioned =
        definition.builtOn(base.views().stream().map(MetricView::definition).toList());
    return new MetricView(
        new MetricView.Header(versioned, defaults, parameters),
        inner.source() instanceof CombinedSource combined
            ? rows.withSource(freshEnough(combined).restricted(filter, rowFilter))
            : withShiftedCalendars(rows, names),
        MoreLists.concat(base.perQueryFilter(), perQuery),
        names.dimensions().stream().map(this::guardedByParts).toList(),
        names.measures(),
        definition.materialization().declared().stream().map(each -> resolve(each, names)).toList(),
        base.access().and(RequiredRoles.anyOf(definition.access().roles()), rowFilter));
  }

  /** A combined view and a model have all the columns of their parts without listing them. */
  private void addColumnsOfParts(ViewScope names) {
    Snippet at;
    if (definition.from().source() instanceof Source.Combine combine) {
      at = combine.views().get(0);
    } else if (definition.from().source() instanceof Source.Model source) {
      at = source.model().datasets().get(0).name();
    } else {
      return;
    }
    base.columns().all().forEach(each -> names.add(each, at));
    base.measures().stream().filter(not(this::isSettledHere)).forEach(each -> names.add(each, at));
  }

  /**
   * Conditions that read the clock, the viewer or a parameter are applied per query, so that a
   * rollup outlasts the day. They then run before all windows, so those that must follow one are
   * not.
   */
  private boolean isPerQuery(Expr condition, Map<SourceColumn, Window> windows) {
    return !condition.isStable()
        && base.dataset().windows().isEmpty()
        && !condition.anyMatch(windows::containsKey);
  }

  /** The view's own windows see the rows that pass the conditions which read none of them. */
  private Dataset filtered(List<Join> joins, List<Expr> conditions, Map<SourceColumn, Window> own) {
    Dataset inner = base.dataset();
    Predicate<Expr> readsWindow = condition -> condition.anyMatch(own::containsKey);
    List<Expr> filter = new ArrayList<>(inner.filter());
    conditions.stream().filter(readsWindow.negate()).forEach(filter::add);
    List<WindowColumn> windows = new ArrayList<>(inner.windows());
    own.forEach((column, window) -> windows.add(new WindowColumn(column, window, filter.size())));
    conditions.stream().filter(readsWindow).forEach(filter::add);
    return new Dataset(inner.source(), joins, filter, windows);
  }

  private static Dataset withShiftedCalendars(Dataset rows, ViewScope names) {
    return TimeShift.withJoinsFor(
        names.measures().stream().map(Measure::formula).toList(),
        names.dimensions().stream().map(Dimension::expr).toList(),
        rows);
  }

  /** Each part's own roles decide who sees a dimension that a combined view has from it. */
  private Dimension guardedByParts(Dimension dimension) {
    return definition.from().source() instanceof Source.Combine
            && base.columns().all().contains(dimension)
        ? dimension.requiring(RequiredRoles.NONE)
        : dimension;
  }

  /** A combined view's own {@code max_staleness} holds for each of its parts. */
  private CombinedSource freshEnough(CombinedSource source) {
    Duration bound = definition.overrides().maxStaleness();
    return bound == null
        ? source
        : source.withParts(source.parts().stream().map(part -> part.noStalerThan(bound)).toList());
  }

  /** A view can give its own meaning to a name that several of its parts have. */
  private boolean isSettledHere(Measure inherited) {
    return !inherited.formula().contains(Aggregate.class)
        && definition.measures().stream()
            .anyMatch(
                own -> own.name() != null && own.name().text().equalsIgnoreCase(inherited.name()));
  }

  private void refuseKeysOfStars() {
    String reason = "A view that combines others has no rows of its own, so ";
    definition
        .from()
        .joins()
        .forEach(join -> faults.add(join.name(), reason + "join in those views"));
    definition
        .materialization()
        .declared()
        .forEach(
            each ->
                faults.add(each.name(), reason + "declare its materializations in those views"));
  }

  private Declaration resolve(MaterializationDefinition declared, ViewScope names) {
    return new Declaration(
        declared,
        names.dimensionsNamed(declared.dimensions()),
        names.measuresNamed(declared.measures()),
        names.dimensionsNamed(declared.partitionBy()),
        names.dimensionsNamed(declared.clusterBy()));
  }
}
