package dev.quern.materializer.serving;

import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.MetricQuery;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The source tables that the aggregations of one statement need, and how fresh each must be. */
final class RequiredTables {
  private final List<MetricQuery> queries;
  private final IdentityHashMap<MetricQuery, Set<TableName>> tables = new IdentityHashMap<>(4);

  RequiredTables(List<MetricQuery> queries) {
    this.queries = queries;
  }

  Set<TableName> tablesOf(MetricQuery query) {
    return tables.computeIfAbsent(query, MetricQuery::tables);
  }

  /**
   * Returns the least staleness that any query allows a table. A hybrid answer may read a joined
   * table that no query needs itself.
   */
  Duration tightestBound(TableName table) {
    return tightestBound(query -> tablesOf(query).contains(table))
        .or(() -> tightestBound(query -> query.view().tables().containsKey(table)))
        .orElse(Duration.ZERO);
  }

  private Optional<Duration> tightestBound(Predicate<MetricQuery> concerned) {
    Duration tightest = null;
    for (MetricQuery query : queries) {
      if (concerned.test(query)
          && (tightest == null || query.view().maxStaleness().compareTo(tightest) < 0)) {
        tightest = query.view().maxStaleness();
      }
    }
    return Optional.ofNullable(tightest);
  }
}
