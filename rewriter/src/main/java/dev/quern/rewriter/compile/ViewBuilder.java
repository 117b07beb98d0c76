package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;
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
import dev.quern.rewriter.measure.TimeShift;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.CombinedSource;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Declaration;
import dev.quern.rewriter.view.Dimension;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.Measure;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.ViewParameter;
import dev.quern.rewriter.view.ViewSource;
import dev.quern.rewriter.view.WindowColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Compiles one view on its base. */
record ViewBuilder(
    ViewDefinition definition,
    ViewDefaults defaults,
    List<ViewParameter> parameters,
    Base base,
    SourceResolver sources,
    FaultCollector faults) {

  /** What a view is built on: a source, or other views whose definitions it inherits. */
  record Base(
      Dataset dataset,
      List<Expr> perQueryFilter,
      TableScope columns,
      List<Measure> measures,
      AccessPolicy access,
      List<MetricView> views) {
    static Base of(ViewSource source) {
      if (source.tables().isEmpty()) {
        throw invalidDefinition("The source must read a table");
      }
      return new Base(
          new Dataset(source, List.of(), List.of(), List.of()),
          List.of(),
          TableScope.of(source, List.of()),
          List.of(),
          AccessPolicy.OPEN,
          List.of());
    }

    static Base of(MetricView view) {
      return new Base(
          view.dataset(),
          view.perQueryFilter(),
          new TableScope("view " + view.name(), view.dimensions()),
          view.measures(),
          view.access(),
          List.of(view));
    }
  }

  MetricView build() {
    Dataset inner = base.dataset();
    boolean isModel = definition.from().source() instanceof Source.Model;
    if (inner.source() instanceof CombinedSource && !isModel) {
      refuseKeysOfStars();
    }
    JoinTree tree = new JoinTree(base.columns());
    List<Join> joins =
        new JoinCompiler(definition.name(), inner.joins(), tree, sources, faults)
            .compile(definition.from().joins());
    BranchRules branches =
        new BranchRules(new Dataset(inner.source(), joins, List.of(), List.of()));
    ViewScope names = new ViewScope(tree, base.measures(), sources.environment(), faults);
    DimensionCompiler dimensions =
        new DimensionCompiler(definition.name(), names, tree, branches, faults);
    if (definition.from().source() instanceof Source.Combine combine) {
      base.columns().all().forEach(each -> names.add(each, combine.views().get(0)));
      base.measures().stream()
          .filter(not(this::isSettledHere))
          .forEach(each -> names.add(each, combine.views().get(0)));
    } else if (definition.from().source() instanceof Source.Model source) {
      Snippet at = source.model().datasets().get(0).name();
      base.columns().all().forEach(each -> names.add(each, at));
      base.measures().forEach(each -> names.add(each, at));
    }
    definition.dimensions().forEach(dimensions::add);
    definition
        .measures()
        .forEach(new MeasureCompiler(names, branches, sources.environment(), faults)::add);
    Snippet filter = definition.from().filter();
    List<Expr> conditions = filter == null ? List.of() : dimensions.filter(filter);

    // Conditions that read the clock, the viewer or a parameter are applied per query, so that a
    // rollup outlasts the day. They then run before all windows, so they cannot be deferred if they
    // must follow inherited windows.
    boolean hasWindows = !inner.windows().isEmpty();
    List<Expr> perQuery = new ArrayList<>(base.perQueryFilter());
    List<Expr> stable = new ArrayList<>(inner.filter());
    List<Expr> afterWindows = new ArrayList<>();
    for (Expr condition : conditions) {
      boolean readsOwnWindow = condition.anyMatch(dimensions.windows()::containsKey);
      (readsOwnWindow ? afterWindows : hasWindows || condition.isStable() ? stable : perQuery)
          .add(condition);
    }
    List<WindowColumn> windows = new ArrayList<>(inner.windows());
    dimensions
        .windows()
        .forEach((column, window) -> windows.add(new WindowColumn(column, window, stable.size())));
    stable.addAll(afterWindows);

    Dataset rows = new Dataset(inner.source(), joins, stable, windows);
    List<Dimension> columns = names.dimensions();
    Snippet ownPolicy = definition.access().rowFilter();
    List<Expr> rowFilter = ownPolicy == null ? List.of() : dimensions.rowFilter(ownPolicy);
    if (inner.source() instanceof CombinedSource combined) {
      rows = rows.withSource(freshEnough(combined).restricted(conditions, rowFilter));
      // A part's own roles decide who sees its dimensions.
      columns =
          columns.stream()
              .map(
                  each ->
                      definition.from().source() instanceof Source.Combine
                              && base.columns().all().contains(each)
                          ? each.requiring(RequiredRoles.NONE)
                          : each)
              .toList();
    } else {
      rows =
          TimeShift.withJoinsFor(
              names.measures().stream().map(Measure::formula).toList(),
              columns.stream().map(Dimension::expr).toList(),
              rows);
    }
    return new MetricView(
        definition.builtOn(base.views().stream().map(MetricView::definition).toList()),
        defaults,
        parameters,
        rows,
        perQuery,
        columns,
        names.measures(),
        definition.materialization().declared().stream().map(each -> resolve(each, names)).toList(),
        access(rowFilter));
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

  /** Combines the view's own policies with those of its base. */
  private AccessPolicy access(List<Expr> rowFilter) {
    AccessPolicy inner = base.access();
    return new AccessPolicy(
        inner.requiredRoles().and(RequiredRoles.anyOf(definition.access().roles())),
        MoreLists.concat(inner.rowFilter(), rowFilter),
        AccessPolicy.Withheld.NOTHING,
        false);
  }
}
