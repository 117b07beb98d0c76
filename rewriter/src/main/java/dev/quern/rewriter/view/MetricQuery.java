package dev.quern.rewriter.view;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.MoreLists;
import dev.quern.rewriter.algebra.Relation;
import java.util.List;
import java.util.Set;

/**
 * One aggregation over a view, however the SQL expressed it. Its columns are the groups, then the
 * formulas. All are expressions over source columns.
 *
 * @param grouped false if it lists source rows, whose values are then in {@code groups}
 * @param restrictions conditions that the view sets for this query; unlike its filters, no window
 *     sees past them
 * @param measureNames the measures that its formulas came from
 */
public record MetricQuery(
    MetricView view,
    boolean grouped,
    List<Expr> groups,
    List<Expr> restrictions,
    List<LookupJoin> lookups,
    List<Expr> filters,
    List<Expr> formulas,
    List<String> measureNames) {
  /** Returns a query for all the view's rows, to be narrowed and given columns. */
  public static MetricQuery over(MetricView view, List<Expr> restrictions) {
    return new MetricQuery(
        view, false, List.of(), restrictions, List.of(), List.of(), List.of(), List.of());
  }

  public MetricQuery listing(List<Expr> values) {
    return new MetricQuery(
        view, false, values, restrictions, lookups, filters, List.of(), measureNames);
  }

  public MetricQuery grouping(List<Expr> keys, List<? extends Expr> values) {
    return new MetricQuery(
        view, true, keys, restrictions, lookups, filters, List.copyOf(values), measureNames);
  }

  public MetricQuery withFilters(List<Expr> others) {
    return new MetricQuery(
        view, grouped, groups, restrictions, lookups, others, formulas, measureNames);
  }

  public MetricQuery withLookups(List<LookupJoin> others) {
    return new MetricQuery(
        view, grouped, groups, restrictions, others, filters, formulas, measureNames);
  }

  public List<Expr> lookupConditions() {
    return lookups.stream().map(LookupJoin::condition).toList();
  }

  public MetricQuery withMeasureNames(List<String> names) {
    return new MetricQuery(view, grouped, groups, restrictions, lookups, filters, formulas, names);
  }

  /** Returns all the conditions that a row must meet. */
  public List<Expr> conditions() {
    return MoreLists.concat(restrictions, filters);
  }

  public List<Expr> expressions() {
    return MoreLists.concat(groups, restrictions, lookupConditions(), filters, formulas);
  }

  public Set<TableName> tables() {
    return view.dataset().tablesFor(expressions());
  }

  /** Returns the checks that the data must pass for an answer from the source to be right. */
  public List<JoinCheck> joinChecks() {
    return view.dataset().joinsFor(expressions()).stream()
        .filter(join -> join.kind() == Join.Kind.MANY_TO_ONE)
        .map(join -> JoinCheck.of(view, join))
        .toList();
  }

  /** Returns the answer from the source tables. The query must have no window measures. */
  public Relation overSource() {
    OneToManyBranches branches = new OneToManyBranches(this);
    if (branches.areNeeded()) {
      return branches.aggregate();
    }
    SourceRows source = new SourceRows(view.dataset(), restrictions, expressions());
    List<Expr> joins = source.bind(lookupConditions());
    Relation selected =
        SecurityBarriers.select(this, source.relation(), List.of(), joins, source.bind(filters));
    Relation rows = SecurityBarriers.beforeComputing(this, selected);
    return grouped
        ? rows.aggregate(source.bind(groups), source.bind(formulas))
        : rows.project(source.bind(groups));
  }
}
