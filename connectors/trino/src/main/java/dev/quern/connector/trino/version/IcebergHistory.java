package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.toMap;

import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The snapshots of an Iceberg table that have not expired, by their ids. */
record IcebergHistory(Map<Long, Commit> commits) {
  /** This count is exact unless rows were deleted. */
  private static final String ROWS =
      total("total-records") + " - " + count("total-position-deletes");

  /**
   * A snapshot, as a step from its parent.
   *
   * @param files how many data and delete files it says that it added and removed
   */
  record Commit(long id, @Nullable Long parent, String operation, long files) {
    /** Iceberg's {@code replace} moves rows between files and changes none. */
    boolean isCompaction() {
      return operation.equals("replace");
    }
  }

  static IcebergHistory of(TrinoTableName table, JdbcRunner statements) {
    String sql =
        "SELECT snapshot_id, parent_id, coalesce(operation, ''), %s + %s + %s FROM %s"
            .formatted(
                count("added-data-files"),
                count("deleted-data-files"),
                count("added-delete-files"),
                table.metadata("snapshots"));
    return new IcebergHistory(
        statements.lookUp(sql).stream()
            .map(IcebergHistory::commitIn)
            .collect(toMap(Commit::id, commit -> commit)));
  }

  /** Returns the size that a snapshot records, given an SQL expression for its id. */
  static Optional<TableSize> sizeAt(TrinoTableName table, String snapshot, JdbcRunner statements) {
    String sql =
        "SELECT %s, %s FROM %s WHERE snapshot_id = %s"
            .formatted(ROWS, total("total-files-size"), table.metadata("snapshots"), snapshot);
    return statements.lookUp(sql).stream()
        .filter(row -> !row.isNull(0) && !row.isNull(1))
        .map(row -> new TableSize(Math.max(0, row.number(0)), row.number(1)))
        .findFirst();
  }

  /** Returns the commits after {@code old} up to {@code current}, if it descends from that. */
  Optional<List<Commit>> between(long old, long current) {
    List<Commit> line = ancestry(current);
    int at = line.stream().map(Commit::id).toList().indexOf(old);
    return at < 0 ? Optional.empty() : Optional.of(line.subList(at + 1, line.size()));
  }

  /** Explains why no chain of commits leads from {@code old} to {@code current}. */
  String breakBetween(long old, long current) {
    List<Commit> line = ancestry(current);
    if (!Collections.disjoint(line, ancestry(old))) {
      return "it was rolled back";
    }
    return !line.isEmpty() && line.get(0).parent() == null
        ? "it was replaced, or dropped and made again"
        : "snapshots since the last refresh have expired; keep them for longer than the time"
            + " between refreshes";
  }

  /** Returns a snapshot and its ancestors, oldest first. */
  private List<Commit> ancestry(long snapshot) {
    List<Commit> line = new ArrayList<>();
    Commit commit = commits.get(snapshot);
    while (commit != null) {
      line.add(commit);
      commit = commit.parent() == null ? null : commits.get(commit.parent());
    }
    Collections.reverse(line);
    return line;
  }

  private static Commit commitIn(MetadataRow row) {
    return new Commit(
        row.number(0), row.isNull(1) ? null : row.number(1), row.text(2), row.number(3));
  }

  private static String total(String key) {
    return "try_cast(element_at(summary, '" + key + "') AS bigint)";
  }

  private static String count(String key) {
    return "coalesce(" + total(key) + ", 0)";
  }
}
