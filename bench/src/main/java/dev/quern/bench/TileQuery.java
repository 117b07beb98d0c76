package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * What one tile asks, with its filter values.
 *
 * @param rollup a rollup that can answer it
 * @param top how many rows to keep, by the first metric; 0 keeps all, in the order of the groups
 */
record TileQuery(
    String view,
    SalesRollup rollup,
    List<String> groups,
    List<Metric> metrics,
    List<Filter> filters,
    int top) {

  TileQuery on(String otherView) {
    return new TileQuery(otherView, rollup, groups, metrics, filters, top);
  }

  String forQuern() {
    return sql(view, metric -> "MEASURE(" + metric.id() + ")");
  }

  String byHand() {
    return sql(rollup.handBuiltTable(), Metric::byHand);
  }

  private String sql(String table, Function<Metric, String> aggregate) {
    List<String> items = new ArrayList<>(groups);
    metrics.forEach(metric -> items.add(aggregate.apply(metric) + " AS " + metric.id()));
    var sql = new StringBuilder("SELECT " + String.join(", ", items) + " FROM " + table);
    sql.append(filters.stream().map(Filter::sql).collect(joining(" AND ", " WHERE ", "")));
    if (!groups.isEmpty()) {
      String keys = String.join(", ", groups);
      sql.append(" GROUP BY ").append(keys).append(" ORDER BY ");
      sql.append(top == 0 ? keys : (groups.size() + 1) + " DESC, " + keys + " LIMIT " + top);
    }
    return sql.toString();
  }
}
