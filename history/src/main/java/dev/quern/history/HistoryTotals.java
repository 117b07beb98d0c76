package dev.quern.history;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.quern.rewriter.rollup.RollupSpec;
import dev.quern.rewriter.rollup.SpecCodec;
import dev.quern.state.MaterializationKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Computes totals over the history. Failed queries are left out, and cached ones count in full. */
final class HistoryTotals {
  private static final String SHAPES =
      """
      SELECT shapes.spec
      FROM query_routes r JOIN queries q ON q.id = r.query_id JOIN shapes ON shapes.id = r.shape
      WHERE q.error IS NULL AND lower(r.view_name) = lower(?) AND q.started_at > ?
      GROUP BY shapes.spec
      HAVING count(DISTINCT q.id) >= ?
      """;

  private HistoryTotals() {}

  static List<RollupSpec> shapes(Handle db, String view, Instant after, int minQueries) {
    return db
        .select(SHAPES, view, after.toEpochMilli(), minQueries)
        .mapTo(String.class)
        .list()
        .stream()
        .flatMap(spec -> SpecCodec.decode(spec).stream())
        .toList();
  }

  static Map<MaterializationKey, Long> hits(Handle db) {
    return db.select("SELECT view_name, name, hits FROM materializations")
        .map(
            (row, context) ->
                Map.entry(
                    new MaterializationKey(row.getString("view_name"), row.getString("name")),
                    row.getLong("hits")))
        .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
