package dev.quern.rewriter.view;

import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.Relations;
import dev.quern.rewriter.function.Calls;
import dev.quern.rewriter.function.ParameterFolding;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the view that one query reads, in which the parameters have become constants. */
public final class BoundViews {
  private final Map<Operator.Parameter, Expr> values;
  private final ParameterFolding folding;

  private BoundViews(Map<Operator.Parameter, Expr> values) {
    this.values = values;
    this.folding = ParameterFolding.of(values);
  }

  /** Binds the parameters that have a value. The view's policies must have been applied. */
  public static MetricView of(MetricView view, Map<Operator.Parameter, Expr> values) {
    return values.isEmpty() ? view : new BoundViews(values).bind(view);
  }

  /** Binds the parameters that have a default to it, for readers who can give no value. */
  public static MetricView withDefaults(MetricView view, Instant now) {
    Map<Operator.Parameter, Expr> values = new HashMap<>();
    for (ViewParameter parameter : view.parameters()) {
      Expr fallback = parameter.defaultValue();
      if (fallback != null) {
        values.put(parameter.operator(), parameter.valueOf(Calls.at(now, fallback), view.zone()));
      }
    }
    return of(view, values);
  }

  private MetricView bind(MetricView view) {
    List<Expr> filter =
        view.access().hidesRows() && view.combined().isEmpty()
            ? new ParameterLeaks(view, folding).guardedFilter()
            : view.perQueryFilter();
    Dataset rows = ViewFolding.dataset(view.dataset(), folding);
    Map<List<String>, ViewSource> joined = new HashMap<>();
    rows.joins().forEach(join -> joined.put(join.path(), bind(join.source())));
    return view.withDataset(rows.withSources(bind(rows.source()), joined))
        .withColumns(
            folding.conditions(filter),
            ViewFolding.dimensions(view.dimensions(), folding),
            ViewFolding.measures(view.measures(), view, folding),
            view.access());
  }

  private ViewSource bind(ViewSource source) {
    if (source instanceof CombinedSource combined) {
      return combined.withParts(combined.parts().stream().map(this::bind).toList());
    }
    if (!(source instanceof ViewSource.Query query) || !query.readsParameter()) {
      return source;
    }
    // The checks of joins are remembered by this text.
    return new ViewSource.Query(
        query.sql() + " with " + values,
        query.zone(),
        Relations.mapExpressions(query.relation(), folding::fold),
        query.columns(),
        query.tables());
  }
}
