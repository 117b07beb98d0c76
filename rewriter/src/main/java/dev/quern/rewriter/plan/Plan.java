package dev.quern.rewriter.plan;

import dev.quern.model.table.Column;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SourceColumn;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.view.AccessPolicy;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.rewriter.view.SecurityBarriers;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/**
 * A statement that is ready to be routed.
 *
 * @param body has a slot for each metric query
 * @param ignoresClock whether planning it at another time would give the same plan
 * @param settings those that gave a parameter of a view its value
 */
public record Plan(
    List<Column> columns,
    Relation body,
    List<MetricQuery> metricQueries,
    List<String> notices,
    boolean isExplain,
    Instant now,
    boolean ignoresClock,
    ParameterSettings settings) {

  /** Returns whether only the tables change its answer. A join or a source may read the clock. */
  public boolean dependsOnlyOnTables() {
    return ignoresClock && metricQueries.stream().allMatch(Plan::readsStableRows);
  }

  private static boolean readsStableRows(MetricQuery query) {
    return query.view().dataset().isStableFor(Expr.findIn(query.expressions(), SourceColumn.class));
  }

  /** Returns whether it asks for no rows, as tools do to learn the columns of a query. */
  public boolean isProbe() {
    return isEmpty(body)
        || (!metricQueries.isEmpty()
            && metricQueries.stream().allMatch(query -> query.filters().contains(Literal.FALSE)));
  }

  private static boolean isEmpty(Relation step) {
    if (step instanceof Relation.Limit limit) {
      return limit.count().equals(OptionalLong.of(0)) || isEmpty(limit.input());
    } else if (step instanceof Relation.Filter filter) {
      return filter.conditions().contains(Literal.FALSE) || isEmpty(filter.input());
    } else if (step instanceof Relation.Sort sort) {
      return isEmpty(sort.input());
    }
    return step instanceof Relation.Project project && isEmpty(project.input());
  }

  /** Returns the most that any of its views withholds from the viewer. */
  public AccessPolicy.Withheld withheld() {
    return metricQueries.stream()
        .map(query -> query.view().access().withheld())
        .max(Comparator.naturalOrder())
        .orElse(AccessPolicy.Withheld.NOTHING);
  }

  /** Returns the whole statement, given a route for each metric query in order. */
  public Relation assemble(List<Route> routes) {
    List<Relation> answers = routes.stream().map(Route::relation).toList();
    return new Relation.Filled(body, SecurityBarriers.around(answers, metricQueries, body));
  }
}
