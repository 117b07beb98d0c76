package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.connector.trino.version.IcebergHistory.Commit;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads from an Iceberg table's manifests which files its commits added and removed. */
record IcebergManifests(TrinoTableName table, JdbcRunner statements) {
  /** No more entries than this are read. */
  static final int MAX_ENTRIES = 10_000;

  /**
   * Status 1 is added and 2 removed. Content 0 is data, 1 deletes by position and 2 deletes by
   * value. Field 2147483546 of a position delete is the path of the data file that it is for.
   */
  private static final String ENTRIES =
      """
      SELECT DISTINCT snapshot_id, own_path, path, coalesce(records, 0), \
      CASE WHEN content <> 0 OR first_adder <> last_adder THEN 'ALTERED' \
      WHEN status = 1 THEN 'ADDED' ELSE 'REMOVED' END \
      FROM (SELECT *, max(if(content = 0, record_count)) OVER file AS records, \
      min(adder) OVER file AS first_adder, max(adder) OVER file AS last_adder \
      FROM (SELECT snapshot_id, status, data_file.content AS content, \
      data_file.record_count AS record_count, data_file.file_path AS own_path, \
      if(data_file.content = 0 AND status <> 2, snapshot_id) AS adder, \
      CASE WHEN data_file.content = 0 THEN data_file.file_path WHEN data_file.content = 1 \
      AND element_at(data_file.lower_bounds, 2147483546) = element_at(data_file.upper_bounds, 2147483546) \
      THEN element_at(data_file.lower_bounds, 2147483546) END AS path FROM %s) \
      WINDOW file AS (PARTITION BY path)) \
      WHERE status IN (1, 2) AND snapshot_id IN (%s) LIMIT %d\
      """;

  /**
   * A delete by value applies to every file if its spec is unpartitioned, which is assumed of a
   * spec that has only one partition.
   */
  private static final String BESIDE_DELETES =
      """
      SELECT path, records FROM (SELECT *, bool_or(by_value AND partitions = 1) OVER () AS everywhere \
      FROM (SELECT map_agg(path, records) FILTER (WHERE content = 0) AS files, \
      bool_or(is_new_delete) AS in_partition, bool_or(is_new_delete AND content = 2) AS by_value, \
      count(*) OVER (PARTITION BY spec) AS partitions \
      FROM (SELECT data_file.file_path AS path, data_file.record_count AS records, \
      data_file.content AS content, data_file.spec_id AS spec, %s AS part, \
      data_file.content <> 0 AND status IN (1, 2) AND snapshot_id IN (%s) AS is_new_delete FROM %s) \
      GROUP BY spec, part)) CROSS JOIN UNNEST(files) AS file (path, records) \
      WHERE in_partition OR everywhere LIMIT %d\
      """;

  /** What a commit did to a data file. */
  enum Effect {
    ADDED,
    REMOVED,
    /** The file may have rows both before and after: some were deleted, or it was added twice. */
    ALTERED
  }

  /**
   * One commit's effect on one file.
   *
   * @param dataFile null for a delete file that does not name a single data file
   * @param rows the rows of the data file, deleted or not
   */
  record Entry(long commit, @Nullable String dataFile, long rows, Effect effect) {}

  List<Entry> entriesOf(List<Commit> commits) {
    String sql = ENTRIES.formatted(table.metadata("all_entries"), ids(commits), MAX_ENTRIES);
    return statements.lookUp(sql).stream().map(IcebergManifests::entryIn).toList();
  }

  /** Returns the row count of each data file in the partitions whose delete files changed. */
  Map<String, Long> besideDeletesOf(List<Commit> commits) {
    String entries = table.metadata("all_entries");
    boolean partitioned =
        TrinoColumn.of(table.metadataTable("all_entries"), statements).stream()
            .anyMatch(
                field -> field.engineType().matches("(?s).*spec_id\"? integer, \"?partition.*"));
    String sql =
        BESIDE_DELETES.formatted(
            partitioned ? "data_file.partition" : "0", ids(commits), entries, MAX_ENTRIES);
    return statements.lookUp(sql).stream()
        .collect(toMap(row -> row.text(0), row -> row.number(1), Math::max));
  }

  private static Entry entryIn(MetadataRow row) {
    return new Entry(row.number(0), row.textOrNull(2), row.number(3), Effect.valueOf(row.text(4)));
  }

  private static String ids(List<Commit> commits) {
    return commits.stream().map(commit -> "BIGINT '" + commit.id() + "'").collect(joining(", "));
  }
}
