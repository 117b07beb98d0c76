package dev.quern.rewriter.compile;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.ViewDefaults;
import dev.quern.model.view.ViewDefinition;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.Dataset;
import dev.quern.rewriter.view.Join;
import dev.quern.rewriter.view.MetricView;
import dev.quern.rewriter.view.WindowColumn;
import java.util.ArrayList;
import java.util.List;

/** Compiles one view on its base. */
record ViewBuilder(
    ViewDefinition definition,
    ViewDefaults defaults,
    ViewBase base,
    SourceResolver sources,
    FaultCollector faults) {
  MetricView build() {
    Dataset inner = base.dataset();
    JoinTree tree = new JoinTree(base.columns());
    List<Join> joins =
        new JoinCompiler(definition.name(), inner.joins(), tree, sources, faults)
            .compile(definition.from().joins());
    BranchRules branches =
        new BranchRules(new Dataset(inner.source(), joins, List.of(), List.of()));
    ViewScope names = new ViewScope(tree, base.measures(), sources.environment(), faults);
    DimensionCompiler dimensions =
        new DimensionCompiler(definition.name(), names, tree, branches, faults);
    definition.dimensions().forEach(dimensions::add);
    definition
        .measures()
        .forEach(new MeasureCompiler(names, branches, sources.environment(), faults)::add);
    Snippet filter = definition.from().filter();
    List<Expr> conditions = filter == null ? List.of() : dimensions.filter(filter);

    // Conditions that read the clock or the viewer are applied per query, so that a rollup outlasts
    // the day. They then run before all windows, so they cannot be deferred if they must follow
    // inherited windows.
    boolean hasWindows = !inner.windows().isEmpty();
    List<Expr> perQuery = new ArrayList<>(base.changingFilter());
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

    ViewDefinition baseView = base.view();
    MetricView view =
        new MetricView(
            baseView == null ? definition : definition.builtOn(baseView),
            defaults,
            new Dataset(inner.source(), joins, stable, windows),
            perQuery,
            names.dimensions(),
            names.measures(),
            new DeclarationCompiler(names, faults).compile(definition.materialization().declared()),
            access(dimensions));
    if (faults.isClean()) {
      DeclarationCompiler.checkStorable(view, faults);
    }
    return view;
  }

  /** Combines the view's own policies with those of its base. */
  private AccessPolicy access(DimensionCompiler dimensions) {
    AccessPolicy inner = base.access();
    Snippet own = definition.access().rowFilter();
    List<Expr> rowFilter = new ArrayList<>(inner.rowFilter());
    if (own != null) {
      rowFilter.addAll(dimensions.rowFilter(own));
    }
    return new AccessPolicy(
        inner.requiredRoles().and(RequiredRoles.anyOf(definition.access().roles())),
        List.copyOf(rowFilter),
        AccessPolicy.Withheld.NOTHING,
        false);
  }
}
