package dev.quern.connector.postgres;

import static dev.quern.testing.WarehouseContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest extends PostgresFixture {
  enum Way {
    SCAN,
    TRIGGER
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfChangeMovesTheVersion(Way way) {
    database.execute("CREATE TYPE mood AS ENUM ('low')");
    create(way, "CREATE TABLE t (n int, m mood)");
    assertEachMoves(
        "t",
        "INSERT INTO t VALUES (1, 'low'), (2, 'low')",
        "UPDATE t SET n = 3 WHERE n = 1",
        "DELETE FROM t WHERE n = 2",
        "ALTER TYPE mood RENAME VALUE 'low' TO 'high'",
        "ALTER TABLE t ADD c int DEFAULT 1",
        "ALTER TABLE t DROP c, ADD c int DEFAULT 2",
        "ALTER TABLE t ALTER n TYPE int USING n + 1",
        "TRUNCATE t");
  }

  @ParameterizedTest
  @EnumSource
  void aLateCommitIsSeenAndKeepsNoWriterWaiting(Way way) throws SQLException {
    create(way, "CREATE TABLE t (n int)");
    try (Connection slow = database.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("INSERT INTO t VALUES (1)");
      database.execute("SET lock_timeout = '5s'", "INSERT INTO t VALUES (2)");
      String before = pin("t").version();
      slow.commit();
      assertThat(pin("t").version()).isNotEqualTo(before);
    }
  }

  @ParameterizedTest
  @EnumSource
  void partitionsAreSeenWrittenFromEitherEnd(Way way) {
    create(
        way,
        "CREATE TABLE t (n int) PARTITION BY LIST (n)",
        "CREATE TABLE one PARTITION OF t FOR VALUES IN (1)");
    assertEachMoves("one", "INSERT INTO t VALUES (1)");
    assertEachMoves(
        "t",
        "INSERT INTO one VALUES (1)",
        "CREATE TABLE two PARTITION OF t FOR VALUES IN (2)",
        "INSERT INTO two VALUES (2)",
        "ALTER TABLE t DETACH PARTITION one");
  }

  @Test
  void theTriggerSparesTheScanAndItsAbsenceIsNoticed() {
    create(Way.TRIGGER, "CREATE TABLE t (n int)");
    // Only a trigger notices a statement that changes no row.
    assertEachMoves(
        "t",
        "DELETE FROM t",
        "SET session_replication_role = replica; INSERT INTO t VALUES (1)",
        "ALTER TABLE t DISABLE TRIGGER quern_watch; INSERT INTO t VALUES (2);"
            + " ALTER TABLE t ENABLE ALWAYS TRIGGER quern_watch",
        "ALTER TABLE t DISABLE TRIGGER quern_watch",
        "INSERT INTO t VALUES (3)",
        "DROP TRIGGER quern_watch ON t; INSERT INTO t VALUES (4)");
  }

  @Test
  void theLogIsFoldedAsWritersWithoutRightsToItGoOn() {
    create(Way.TRIGGER, "CREATE TABLE t (n int)");
    String writer = role("writer");
    database.execute(
        "GRANT INSERT ON t TO " + writer,
        "SET ROLE " + writer,
        "SET synchronous_commit = off",
        "DO 'BEGIN FOR i IN 1..2000 LOOP INSERT INTO t VALUES (i); COMMIT; END LOOP; END'");
    String log = " FROM quern_watch.commits WHERE source = 't'::regclass";
    assertThat((Long) value("SELECT count(*)" + log, DataType.BIGINT)).isLessThan(1500);
    assertThat(
            value("SELECT round(sum(weight) / extract(epoch FROM now()))" + log, DataType.BIGINT))
        .isEqualTo(2001L);
  }

  @Test
  void childrenAndMaterializedViewsHaveVersions() {
    database.execute(
        "CREATE TABLE t (n int)",
        "CREATE TABLE child () INHERITS (t)",
        "CREATE MATERIALIZED VIEW m AS SELECT n FROM t");
    assertEachMoves("t", "INSERT INTO child VALUES (1)");
    assertEachMoves("m", "REFRESH MATERIALIZED VIEW m");
  }

  @Test
  void aViewTakesTheVersionsOfWhatIsUnderIt() {
    database.execute(
        "CREATE TABLE t (n int)",
        "CREATE TABLE u (n int)",
        "CREATE VIEW low AS SELECT n + 1 AS n FROM t WHERE n IN (SELECT n FROM u)",
        "CREATE VIEW high AS SELECT sum(n) AS total FROM low");
    assertEachMoves(
        "high",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO u VALUES (1)",
        "CREATE OR REPLACE VIEW low AS SELECT n + 2 AS n FROM t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n, now() FROM t",
        "SELECT n FROM t WHERE day < current_date",
        "SELECT n FROM t WHERE day < CAST(CAST('today' AS text) AS date)",
        "SELECT n FROM t WHERE random() < 0.5",
        "SELECT n FROM t TABLESAMPLE BERNOULLI (50)",
        "SELECT last_value FROM counter",
        "SELECT reltuples FROM pg_class"
      })
  void aViewThatChangesWithoutACommitHasNoVersion(String query) {
    database.execute(
        "CREATE TABLE t (n int, day date)", "CREATE SEQUENCE counter", "CREATE VIEW v AS " + query);
    assertThat(pin("v").isVersioned()).isFalse();
    assertThat(pin("v").version()).isNotEqualTo(pin("v").version());
  }

  @Test
  void aViewMovesWithTheFunctionsBehindThoseItCalls() {
    String inner =
        "CREATE OR REPLACE FUNCTION a(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * N'";
    database.execute(
        "CREATE TABLE t (n int, at timestamptz)",
        inner.replace("* N", "* 1"),
        "CREATE FUNCTION b(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT a($1)'",
        "CREATE VIEW v AS SELECT b(n), concat(n, 'x'), to_char(date_trunc('day', at), 'MM') FROM t");
    assertThat(pin("v").isVersioned()).isTrue();
    assertEachMoves("v", inner.replace("* N", "* 2"));
  }

  @Test
  void labelsAndFieldsDeepInATypeCount() {
    database.execute(
        "CREATE TYPE mood AS ENUM ('low')",
        "CREATE TYPE pair AS (m mood[])",
        "CREATE TABLE t (p pair)");
    assertEachMoves(
        "t", "ALTER TYPE mood RENAME VALUE 'low' TO 'high'", "ALTER TYPE pair ADD ATTRIBUTE n int");
  }

  @ParameterizedTest
  @EnumSource
  void aNewFormulaOfAVirtualColumnMovesTheVersion(Way way) {
    assumeThat((Long) value("SELECT current_setting('server_version_num')::int", DataType.BIGINT))
        .isGreaterThanOrEqualTo(180_000);
    create(way, "CREATE TABLE t (n int, m int GENERATED ALWAYS AS (n * 2) VIRTUAL)");
    assertEachMoves("t", "ALTER TABLE t ALTER m SET EXPRESSION AS (n * 3)");
  }

  @Test
  void aForeignTableHasNoVersion() {
    database.execute(
        "CREATE EXTENSION file_fdw",
        "CREATE SERVER files FOREIGN DATA WRAPPER file_fdw",
        "CREATE FOREIGN TABLE f (n int) SERVER files OPTIONS (filename 'PG_VERSION')");
    assertThat(pin("f").isVersioned()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE t; INSERT INTO t VALUES (2)",
        "ALTER TABLE t RENAME TO old; CREATE TABLE t AS SELECT 2 AS n"
      })
  void aTableReplacedAfterTheTransactionBeganIsNotReadAsEmpty(String reload) {
    database.execute("CREATE TABLE t AS SELECT 1 AS n", "CREATE TABLE u (n int)");
    try (Session session = warehouse.open(WORK)) {
      session.pin(TableName.of("u"));
      database.execute(reload);
      assertFails(ErrorCode.SOURCE_CHANGED, () -> session.pin(TableName.of("t")));
    }
  }

  @Test
  void aLaterSessionConfirmsASnapshotOnlyIfNothingChanged() {
    database.execute("CREATE TABLE t (n int)");
    List<Snapshot> earlier = List.of(pin("t"));
    try (Session session = warehouse.open(WORK)) {
      session.confirm(earlier);
    }
    database.execute("INSERT INTO t VALUES (1)");
    try (Session session = warehouse.open(WORK)) {
      assertFails(ErrorCode.SOURCE_CHANGED, () -> session.confirm(earlier));
    }
  }

  private void create(Way way, String... statements) {
    database.execute(statements);
    if (way == Way.TRIGGER) {
      database.execute(CaptureScripts.installSql(), CaptureScripts.watchSql("t"));
    }
  }

  private void assertEachMoves(String table, String... changes) {
    for (String change : changes) {
      Snapshot before = pin(table);
      database.execute("CREATE TABLE unrelated (n int); DROP TABLE unrelated");
      assertThat(pin(table).version()).as("before %s", change).isEqualTo(before.version());
      database.execute(change);
      assertThat(pin(table).version()).as(change).isNotEqualTo(before.version());
    }
  }
}
