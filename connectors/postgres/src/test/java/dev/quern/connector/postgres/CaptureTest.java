package dev.quern.connector.postgres;

import static dev.quern.testing.WarehouseContract.assertFails;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

class CaptureTest extends PostgresFixture {
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v text)";
  private static final String PARTITIONED =
      PLAIN
          + " PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);"
          + " CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (100)";

  private String checkpoint = "";
  private List<String> known = List.of();
  private Set<String> needed = Set.of();

  @ParameterizedTest
  @ValueSource(strings = {PLAIN, PARTITIONED})
  void everyWayOfWritingGivesExactRows(String table) throws Exception {
    capture(table);
    assertThat(after("INSERT INTO t VALUES (1, 'a'), (2, NULL), (3, '')")).isEqualTo("+3");
    assertThat(after("UPDATE t SET id = 11, v = '(\",\\' WHERE id = 1")).isEqualTo("+1 -1");
    assertThat(after("DELETE FROM t WHERE id = 3")).isEqualTo("+0 -1");
    assertThat(
            after("INSERT INTO t VALUES (2, 'b'), (4, 'b') ON CONFLICT (id) DO UPDATE SET v = 'c'"))
        .isEqualTo("+2 -1");
    assertThat(
            after(
                """
                MERGE INTO t USING (VALUES (2), (4), (5)) s (k) ON id = k
                WHEN MATCHED AND k = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 14
                WHEN NOT MATCHED THEN INSERT VALUES (k, 'm')"""))
        .isEqualTo("+2 -2");
    assertThat(
            after(
                "WITH gone AS (DELETE FROM t WHERE id = 5 RETURNING v) INSERT INTO t SELECT 6, v FROM gone"))
        .isEqualTo("+1 -1");
    try (Connection writer = database.connect()) {
      writer
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY t FROM STDIN", new StringReader("7\tx\n70\ty\n"));
    }
    assertThat(after()).isEqualTo("+2");
  }

  @Test
  void slicesAreNetAcrossPartitionsAndKeepDuplicates() {
    capture(PARTITIONED.replace(" PRIMARY KEY", ""));
    assertThat(
            after(
                "INSERT INTO t VALUES (1, 'a'), (1, 'a'), (2, 'b')",
                "DELETE FROM low WHERE id = 2"))
        .isEqualTo("+2");
    assertThat(after("UPDATE t SET v = 'b'", "UPDATE low SET v = 'a'")).isEqualTo("none");
    assertThat(after("BEGIN; SAVEPOINT s; DELETE FROM t; ROLLBACK TO s; COMMIT")).isEqualTo("none");
    assertThat(after("DELETE FROM t")).isEqualTo("+0 -2");
  }

  @Test
  void onlyNeededColumnsAreLoggedAndOneThatIsNeededLaterCostsOneRebuild() {
    needed = Set.of("id");
    capture(
        "CREATE DOMAIN required AS text NOT NULL",
        "CREATE TABLE t (id int, v text, secret required)");
    assertThat(after("INSERT INTO t VALUES (1, 'a', 'hunter2')")).isEqualTo("+1");
    assertThat(after("UPDATE t SET v = 'b'")).isEqualTo("none");

    needed = Set.of("id", "v");
    assertThat(after("UPDATE t SET v = 'c'")).startsWith("Unknown").contains("columns");
    assertThat(after("UPDATE t SET v = 'd'")).isEqualTo("+1 -1");
    String logged =
        "SELECT string_agg(DISTINCT key, ',') FROM quern_watch.changes, jsonb_object_keys(contents) key"
            + " WHERE source = 't'::regclass";
    assertThat(value(logged, DataType.TEXT)).isEqualTo("id,v");
  }

  @Test
  void aReplicaSessionIsCapturedLikeAnyOther() {
    capture(PLAIN);
    assertThat(after("SET session_replication_role = replica", "INSERT INTO t VALUES (1)"))
        .isEqualTo("+1");
  }

  @Test
  void aLateCommitComesOnceAndKeepsNoWriterWaiting() throws SQLException {
    capture(PLAIN);
    try (Connection slow = database.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("INSERT INTO t VALUES (1, 'slow'), (2, 'slow')");
      assertThat(after("SET lock_timeout = '5s'", "INSERT INTO t VALUES (3, 'quick')"))
          .isEqualTo("+1");
      assertThat(after()).isEqualTo("none");
      slow.commit();
      assertThat(after()).isEqualTo("+2");
      assertThat(after()).isEqualTo("none");
    }
  }

  @Test
  void valuesAreExactWhateverTheWritersSettingsAndTheColumnsNames() {
    capture(
        "CREATE TABLE t (xact float8, written timestamptz, new_rows numeric, contents money, parsed text[], net json, n bytea, tg_relid char(3))");
    assertThat(
            after(
                "SET extra_float_digits = -5; SET TimeZone = 'Asia/Kolkata'; SET bytea_output = 'escape'",
                "INSERT INTO t VALUES (0.1::float8 + 0.2, now(), 1.50, 3.25, '{a,NULL}', '\"\\u0000\"', NULL, 'a'), (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)"))
        .isEqualTo("+2");
    assertThat(
            after(
                "SET TimeZone = 'Asia/Tokyo'",
                "UPDATE t SET n = NULL",
                "RESET TimeZone",
                "DELETE FROM t"))
        .isEqualTo("+0 -2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TRUNCATE low | truncated
          ALTER TABLE t ADD c int DEFAULT 1 | columns changed
          ALTER TABLE t ADD c int; INSERT INTO t VALUES (5); ALTER TABLE t DROP c | columns changed
          ALTER TABLE t ALTER v TYPE text USING upper(v) | rewritten
          ALTER TABLE low DISABLE TRIGGER quern_capture_insert | quern watch-sql
          DROP TRIGGER quern_capture_delete ON t | quern watch-sql
          ALTER TABLE low DISABLE TRIGGER USER; DELETE FROM low; CALL quern_watch.capture('t') | disabled
          DROP TABLE high | partition
          CREATE TABLE brief PARTITION OF t DEFAULT; INSERT INTO t VALUES (500); DROP TABLE brief | partition
          """)
  void aGapInTheLogIsUnknownAndSaysWhy(String sql, String reason) {
    capture(PARTITIONED, "INSERT INTO t VALUES (1, 'a')");
    assertThat(after(sql)).startsWith("Unknown").contains(reason);
  }

  @Test
  void aWriterNeedsNoRightsAndOutlastsChangesOfColumns() throws SQLException {
    capture(PLAIN, "INSERT INTO t VALUES (1, 'a')");
    String role = role("writer");
    database.execute("GRANT ALL ON t TO " + role);
    try (Connection writer = database.connect();
        Statement statement = writer.createStatement()) {
      statement.execute(
          "SET ROLE " + role + "; INSERT INTO t VALUES (2); DELETE FROM t WHERE id = 2");
      after("ALTER TABLE t DROP v, ADD c int DEFAULT 7");
      statement.execute("INSERT INTO t VALUES (2); DELETE FROM t WHERE id = 1");
    }
    assertThat(after()).isEqualTo("+1 -1");
  }

  @Test
  void onlyReadersOfATableSeeItsLog() {
    capture(PARTITIONED);
    String role = role("reader");
    logInAs(role, role);
    database.execute("INSERT INTO low VALUES (1, 'a')");
    assertThat(value("SELECT count(*) FROM quern_watch.changes", DataType.BIGINT)).isEqualTo(0L);
    database.execute("GRANT SELECT ON t TO " + role);
    assertThat(after()).isEqualTo("+1");
  }

  @Test
  void writersPruneTheLogAndOnlyAnOlderCheckpointIsLost() {
    capture(PLAIN);
    String old = checkpoint;
    after("INSERT INTO t SELECT generate_series(1, 50)");
    String entries = "quern_watch.changes WHERE source = 't'::regclass";
    database.execute(
        "UPDATE quern_watch.changes SET written = now() - interval '4 days' WHERE source = 't'::regclass");
    assertThat(after("INSERT INTO t VALUES (51)")).isEqualTo("+1");
    assertThat(value("SELECT count(*) FROM " + entries, DataType.BIGINT)).isEqualTo(2L);
    checkpoint = old;
    assertThat(after()).startsWith("Unknown").contains("pruned");
  }

  @Test
  void aNumericNaNIsNamedAndNeverSubtracted() {
    capture("CREATE TABLE t (n numeric(5, 2), d float8)");
    database.execute("INSERT INTO t VALUES ('NaN', 0)");
    checkpoint = pin("t").checkpoint();
    assertFails(
        ErrorCode.INVALID_DATA, () -> value("SELECT n FROM t", DataType.decimal(5, 2)), "NaN");
    assertThat(after("DELETE FROM t")).startsWith("Unknown").contains("NaN");
  }

  @Test
  void withoutCaptureItSaysHowToGetIt() {
    database.execute(PLAIN);
    after();
    assertThat(pin("t").feed()).isEqualTo(Snapshot.Feed.NONE);
    assertThat(after("INSERT INTO t VALUES (1)")).startsWith("Untracked").contains("watch-sql");
  }

  @Test
  void aDropGivesWayToAnOpenRefresh() {
    try (Session refresh = warehouse.open(WORK);
        Session sweeper = warehouse.open(WORK)) {
      refresh.createTable("old", "SELECT 1 AS n");
      refresh.commit();
      refresh.createTable("new", "SELECT n FROM " + warehouse.qualify("old"));
      sweeper.dropTable("new");
      assertFails(ErrorCode.SOURCE_CHANGED, () -> sweeper.dropTable("old"), "in use");
      refresh.commit();
      sweeper.dropTable("old");
      assertThat(sweeper.storedTables()).containsExactly("new");
    }
  }

  @Test
  void nothingIsBuiltOnATableThatIsNewerThanTheSession() {
    try (Session early = warehouse.open(WORK);
        Session late = warehouse.open(WORK)) {
      assertThat(early.storedTables()).isEmpty();
      late.createTable("fine", "SELECT 1 AS n");
      late.commit();
      early.createTable("coarse", "SELECT n FROM " + warehouse.qualify("fine"));
      assertFails(ErrorCode.SOURCE_CHANGED, early::commit);
    }
  }

  @Test
  void aReadOnlyServerIsNotBlamedOnPrivileges() {
    String role = role("reader");
    database.execute("ALTER ROLE " + role + " SET default_transaction_read_only = on");
    logInAs(role, role);
    try (Session session = warehouse.open(WORK)) {
      assertFails(
          ErrorCode.MISSING_PRIVILEGE, () -> session.createTable("x", "SELECT 1"), "standby");
    }
  }

  private void capture(String... setUp) {
    database.execute(setUp);
    database.execute(CaptureScripts.installSql(), CaptureScripts.captureSql("t"));
    assertThat(pin("t").feed()).isEqualTo(Snapshot.Feed.ROWS);
    after();
  }

  /** Runs statements and sums up the change, having checked that its rows explain the table's. */
  private String after(String... statements) {
    database.execute(statements);
    try (Session session = warehouse.open(WORK)) {
      Set<String> all =
          warehouse.columns(TableName.of("t")).orElseThrow().stream()
              .map(Column::name)
              .collect(toSet());
      session.requestChangeColumns(Map.of(TableName.of("t"), needed.isEmpty() ? all : needed));
      Snapshot now = session.pin(TableName.of("t"));
      Change change = session.changes(now, checkpoint);
      List<String> expected = new ArrayList<>(known);
      checkpoint = now.checkpoint();
      known = rows(session, now, now.relation());
      String summary = "none";
      if (change instanceof Change.Appended appended) {
        expected.addAll(rows(session, now, appended.added().relation()));
        summary = "+" + appended.added().rows();
      } else if (change instanceof Change.Edited edited) {
        rows(session, now, edited.removed().relation())
            .forEach(row -> assertThat(expected.remove(row)).as(row).isTrue());
        expected.addAll(rows(session, now, edited.added().relation()));
        summary = "+" + edited.added().rows() + " -" + edited.removed().rows();
      } else if (!(change instanceof Change.None)) {
        return change.toString();
      }
      assertThat(expected).containsExactlyInAnyOrderElementsOf(known);
      return summary;
    }
  }

  private List<String> rows(Session session, Snapshot table, String relation) {
    List<Column> read =
        table.columns().stream()
            .filter(column -> needed.isEmpty() || needed.contains(column.name()))
            .toList();
    String names = read.stream().map(Column::name).collect(joining(", "));
    List<DataType> types = read.stream().map(Column::type).toList();
    List<String> all = new ArrayList<>();
    try (Rows rows = session.query("SELECT " + names + " FROM " + relation + " t", types)) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        all.add(Arrays.toString(row));
      }
    }
    return all;
  }
}
