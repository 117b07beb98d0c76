package dev.quern.connector.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class IcebergFeedTest extends TrinoFixture {
  private static final String OPTIMIZE = "ALTER TABLE t EXECUTE optimize";

  private Snapshot last;

  @Test
  void appendsAreExactAcrossOldDeletesAndCompactions() {
    start("CREATE TABLE t AS SELECT * FROM (VALUES 1, 2, 3) v (n)", "DELETE FROM t WHERE n = 2");
    assertThat(last.feed()).isEqualTo(Snapshot.Feed.ROWS);

    var appended =
        (Change.Appended) after("INSERT INTO t VALUES 4, 5", OPTIMIZE, "INSERT INTO t VALUES 6");
    assertThat(numbers(appended.added().relation())).containsExactly(4L, 5L, 6L);
    assertThat(appended.added().rows()).isEqualTo(3);
    assertThat(numbers(appended.before())).containsExactly(1L, 3L);

    assertThat(after(OPTIMIZE)).isEqualTo(new Change.None());

    // A row that came and went is on neither side.
    assertEdit(
        after("INSERT INTO t VALUES 7", OPTIMIZE, "DELETE FROM t WHERE n IN (1, 7)"),
        List.of(1L, 3L, 4L, 5L, 6L),
        List.of(3L, 4L, 5L, 6L));
  }

  @Test
  void editsReadOnlyWhatWasTouchedWhateverThePartitioning() {
    start(
        """
        CREATE TABLE t WITH (partitioning = ARRAY['month(d)']) AS SELECT * FROM (VALUES \
        (1, DATE '2024-01-01'), (2, DATE '2024-01-20'), (3, DATE '2024-02-01'), \
        (4, DATE '2024-03-01'), (5, NULL), (6, NULL)) v (n, d)\
        """);
    assertEdit(after("UPDATE t SET n = 7 WHERE n = 5"), List.of(5L, 6L), List.of(6L, 7L));

    var dropped = (Change.Edited) after("DELETE FROM t WHERE d >= DATE '2024-03-01'");
    assertEdit(dropped, List.of(4L), List.of());
    assertThat(List.of(dropped.removed().rows(), dropped.added().rows())).containsExactly(1L, 0L);

    assertEdit(
        after(
            "ALTER TABLE t SET PROPERTIES partitioning = ARRAY['bucket(n, 2)']",
            """
            MERGE INTO t USING (VALUES 1, 8) s (n) ON t.n = s.n WHEN MATCHED THEN UPDATE SET n = 9 \
            WHEN NOT MATCHED THEN INSERT VALUES (s.n, DATE '2024-02-02')\
            """),
        List.of(1L, 2L),
        List.of(2L, 8L, 9L));
  }

  /** Avro files keep no bounds, so a delete file does not name its data file. */
  @Test
  void aDeleteFileThatNamesNoDataFileStandsForItsPartition() {
    start(
        "CREATE TABLE t WITH (format = 'AVRO') AS SELECT * FROM (VALUES 1, 2) v (n)",
        "INSERT INTO t VALUES 3");
    assertEdit(after("DELETE FROM t WHERE n = 1"), List.of(1L, 2L, 3L), List.of(2L, 3L));

    start(
        "ALTER TABLE t SET PROPERTIES partitioning = ARRAY['truncate(n, 10)']",
        "INSERT INTO t VALUES 11, 12, 21");
    assertEdit(after("DELETE FROM t WHERE n = 11"), List.of(11L, 12L), List.of(12L));
  }

  @Test
  void deletesByValueAreEditsOfAllThatTheyMayReach() throws IOException {
    start("CREATE TABLE t AS SELECT * FROM (VALUES 1, 2) v (n)");
    new Upserter(database.schema()).delete(1, 0).commit();
    assertEdit(after(), List.of(1L, 2L), List.of(2L));

    start(
        "ALTER TABLE t SET PROPERTIES partitioning = ARRAY['truncate(n, 10)']",
        "INSERT INTO t VALUES 11, 12, 21");
    // An upsert's delete spares the row that comes with it.
    new Upserter(database.schema()).delete(11, 1).insert(11).delete(12, 1).commit();
    assertEdit(after(), List.of(11L, 12L), List.of(11L));

    // Under the spec without partitions it reaches every file, also between two compactions.
    database.execute("INSERT INTO t VALUES 22", OPTIMIZE);
    new Upserter(database.schema()).delete(21, 0).commit();
    assertEdit(after(OPTIMIZE), List.of(2L, 11L, 21L), List.of(2L, 11L, 22L));
  }

  @Test
  void aBrokenHistorySaysWhatBrokeIt() {
    start("CREATE TABLE t AS SELECT 1 AS n");
    String first = last.version().split("/", -1)[0];
    start("INSERT INTO t VALUES 2");

    assertUnknown(
        after("ALTER TABLE t EXECUTE rollback_to_snapshot(" + first + ")"), "rolled back");
    assertUnknown(after("CREATE OR REPLACE TABLE t AS SELECT 3 AS n"), "replaced");
    assertUnknown(
        after(
            "INSERT INTO t VALUES 4",
            "SET SESSION iceberg.expire_snapshots_min_retention = '0s'",
            "ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => '0s')"),
        "expired");
    assertUnknown(after("ALTER TABLE t ADD COLUMN m integer"), "columns");
    // The old snapshot still reads without the new column.
    assertUnknown(after("DELETE FROM t WHERE n = 3"), "columns");
  }

  @Test
  void aViewIsUntracked() {
    start("CREATE TABLE base AS SELECT 1 AS n", "CREATE VIEW t AS SELECT * FROM base");
    assertThat(last.feed()).isEqualTo(Snapshot.Feed.NONE);
    assertThat(after("INSERT INTO base VALUES 2")).isInstanceOf(Change.Untracked.class);
  }

  private void start(String... statements) {
    database.execute(statements);
    last = pin("t");
  }

  private Change after(String... statements) {
    String checkpoint = last.checkpoint();
    start(statements);
    return session.changes(last, checkpoint);
  }

  private void assertEdit(Change change, List<Long> removed, List<Long> added) {
    assertThat(change)
        .isInstanceOfSatisfying(
            Change.Edited.class,
            edit -> {
              assertThat(numbers(edit.removed().relation())).isEqualTo(removed);
              assertThat(numbers(edit.added().relation())).isEqualTo(added);
              assertThat(edit.removed().rows()).isGreaterThanOrEqualTo(removed.size());
              assertThat(edit.added().rows()).isGreaterThanOrEqualTo(added.size());
            });
  }

  private static void assertUnknown(Change change, String cause) {
    assertThat(change)
        .isInstanceOfSatisfying(
            Change.Unknown.class, unknown -> assertThat(unknown.reason()).contains(cause));
  }

  private List<Object> numbers(String relation) {
    String sql = "SELECT CAST(n AS bigint) FROM " + relation + " AS t ORDER BY 1";
    return rows(session, sql, DataType.BIGINT).stream().map(row -> row.get(0)).toList();
  }
}
