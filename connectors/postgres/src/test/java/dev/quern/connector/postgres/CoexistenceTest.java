package dev.quern.connector.postgres;

import static dev.quern.testing.WarehouseContract.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tests Quern's objects in a database against replication, dumps, crashes and upgrades. */
class CoexistenceTest extends PostgresFixture {
  private static final TableName T = TableName.of("t");
  private static final PublishTarget TARGET =
      new PublishTarget(TableName.of("totals"), "project", () -> {});
  private static final List<Column> COLUMNS = List.of(new Column("n", DataType.INTEGER));
  private static final String PUBLISHED =
      "SELECT string_agg(tablename, ',') FROM pg_publication_tables";

  private String checkpoint = "";

  @Override
  ScratchDatabase scratch() {
    return ScratchDatabase.inOwnPostgresDatabase();
  }

  @Test
  void noTableOfQuernsJoinsAPublication() {
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    capture(CaptureScripts.installSql());
    store("rollup", "SELECT 1 AS n");
    publish(1);
    publish(2);
    assertThat(value(PUBLISHED, DataType.TEXT)).isEqualTo("t");
    assertThat(published()).isEqualTo(2L);
  }

  @Test
  void aTableThatACrashEmptiedIsNotReadAsEmpty() {
    store("full", "SELECT 1 AS n");
    store("empty", "SELECT 1 AS n WHERE false");
    database.execute("TRUNCATE " + warehouse.qualify("full"), "ANALYZE");
    String count = "SELECT count(*) FROM ";
    assertThat(value(count + warehouse.qualify("empty"), DataType.BIGINT)).isEqualTo(0L);
    assertFails(
        ErrorCode.UNKNOWN_TABLE,
        () -> value(count + warehouse.qualify("full"), DataType.BIGINT),
        "crashed");
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> store("next", count + warehouse.qualify("full")));
  }

  @Test
  void aViewBuiltOnAPublishedOneBlocksANewTypeAndIsNamedAsTheCause() {
    publish(1);
    database.execute("CREATE VIEW report AS SELECT n FROM " + warehouse.qualify("totals"));
    try (Session session = warehouse.open(WORK)) {
      List<Column> wider = List.of(new Column("n", DataType.BIGINT));
      assertFails(
          ErrorCode.INVALID_DEFINITION,
          () -> session.publish(TARGET, wider, "SELECT 2::bigint AS c0"),
          "drop what is built on it");
    }
    assertThat(published()).isEqualTo(1L);
  }

  @Test
  void publishedRowsOutlastACrash() {
    publish(1);
    database.execute("TRUNCATE " + warehouse.qualify(TARGET.table(COLUMNS)));
    assertThat(published()).isEqualTo(1L);
    try (Session session = warehouse.open(WORK)) {
      assertThat(session.isPublished(TARGET, COLUMNS, "SELECT 1 AS c0")).isFalse();
    }
  }

  @Test
  void aTablePublishedByAnEarlierReleaseLeavesThePublicationAndKeepsItsReaders() {
    String reader = role("reader");
    String table = warehouse.qualify(TARGET.table(COLUMNS));
    String view = warehouse.qualify("totals");
    database.execute(
        "CREATE PUBLICATION everything FOR ALL TABLES",
        "CREATE SCHEMA " + database.config().schema(),
        "CREATE TABLE " + table + " AS SELECT 1 AS c0",
        "CREATE VIEW " + view + " AS SELECT c0 AS n FROM " + table,
        "COMMENT ON VIEW " + view + " IS '" + TARGET.comment(COLUMNS) + "'",
        "GRANT SELECT ON " + view + " TO " + reader);
    publish(2);
    assertThat(value(PUBLISHED, DataType.TEXT)).isNull();
    assertThat(published()).isEqualTo(2L);
    String mayRead = "SELECT has_table_privilege('%s', '%s', 'SELECT')".formatted(reader, view);
    assertThat(value(mayRead, DataType.BOOLEAN)).isEqualTo(true);
  }

  @Test
  void aLogThatACrashEmptiedIsAGap() {
    capture(CaptureScripts.installSql());
    Change change =
        after(
            "INSERT INTO t VALUES (1)",
            "DELETE FROM quern_watch.commits; DELETE FROM quern_watch.change_log",
            "INSERT INTO t VALUES (2)");
    assertThat(change).isInstanceOf(Change.Unknown.class).asString().contains("crashed");
    assertThat(after("INSERT INTO t VALUES (3)")).isInstanceOf(Change.Appended.class);
  }

  @Test
  void aRoleThatReadsAllDataCanDumpTheLogsAndNoOtherCan() {
    String dumper = role("dumper");
    String analyst = role("analyst");
    database.execute(
        "GRANT pg_read_all_data TO " + dumper,
        "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO " + analyst);
    capture(CaptureScripts.installSql());
    // These are pg_dump's own steps.
    database.execute(
        "SET ROLE " + dumper,
        "SET row_security = off",
        "TABLE quern_watch.change_log; TABLE quern_watch.commits; TABLE quern_watch.column_requests");
    logInAs(analyst, analyst);
    assertFails(
        ErrorCode.MISSING_PRIVILEGE,
        () -> value("SELECT count(*) FROM quern_watch.change_log", DataType.BIGINT));
  }

  @Test
  void anOriginOfAnotherKindOfReplicationEndsTrustInTheTriggers() {
    capture(CaptureScripts.installSql());
    String origin = "('pgl_" + database.schema() + "')";
    database.execute("SELECT pg_replication_origin_create" + origin);
    try {
      assertThat(pin("t").feed()).isEqualTo(Snapshot.Feed.NONE);
      assertThat(pin("t").isVersioned()).isTrue();
    } finally {
      database.execute("SELECT pg_replication_origin_drop" + origin);
    }
  }

  @Test
  void aTableWithChunksOfTimescaleHasNoVersion() {
    database.execute(
        "CREATE TABLE t (n int)",
        "CREATE SCHEMA _timescaledb_internal",
        "CREATE TABLE _timescaledb_internal._hyper_1_1_chunk () INHERITS (t)");
    assertThat(pin("t").isVersioned()).isFalse();
  }

  @Test
  void captureOfWholeRowsKeepsWorkingUntilItIsInstalledAgain() throws IOException {
    String owner = role("owner");
    database.execute(
        "GRANT CREATE ON DATABASE "
            + value("SELECT current_database()", DataType.TEXT)
            + " TO "
            + owner);
    try (InputStream script = getClass().getResourceAsStream("whole-row-capture.sql")) {
      capture("SET ROLE " + owner + ";" + new String(script.readAllBytes(), UTF_8) + ";RESET ROLE");
    }
    database.execute("UPDATE quern_watch.retention SET keep = '7 days'");
    Change.Appended old = (Change.Appended) after("INSERT INTO t VALUES (1, 'hunter2')");
    assertThat(value("SELECT n FROM " + old.added().relation() + " t", DataType.BIGINT))
        .isEqualTo(1L);

    assertThat(after(CaptureScripts.installSql(), "CREATE PUBLICATION everything FOR ALL TABLES"))
        .isInstanceOf(Change.Unknown.class);
    assertThat(after("INSERT INTO t VALUES (2, 'hunter2')")).isInstanceOf(Change.Appended.class);
    assertThat(
            value("SELECT string_agg(contents::text, '') FROM quern_watch.changes", DataType.TEXT))
        .isEqualTo("{\"n\": \"2\"}");
    assertThat(value(PUBLISHED, DataType.TEXT)).isEqualTo("t");
    assertThat(value("SELECT keep FROM quern_watch.retention", DataType.TEXT)).isEqualTo("7 days");
    database.execute(
        "UPDATE quern_watch.retention SET keep = '1 day'", CaptureScripts.installSql());
    assertThat(value("SELECT keep FROM quern_watch.retention", DataType.TEXT)).isEqualTo("1 day");
  }

  private void capture(String script) {
    database.execute("CREATE TABLE t (n int, secret text)", script, CaptureScripts.captureSql("t"));
    after();
  }

  private Change after(String... statements) {
    database.execute(statements);
    try (Session session = warehouse.open(WORK)) {
      session.requestChangeColumns(Map.of(T, Set.of("n")));
      Snapshot now = session.pin(T);
      Change change = session.changes(now, checkpoint);
      checkpoint = now.checkpoint();
      return change;
    }
  }

  private void store(String table, String query) {
    try (Session session = warehouse.open(WORK)) {
      session.createTable(table, query);
      session.commit();
    }
  }

  private void publish(int value) {
    try (Session session = warehouse.open(WORK)) {
      session.publish(TARGET, COLUMNS, "SELECT " + value + " AS c0");
    }
  }

  private Object published() {
    return value("SELECT sum(n) FROM " + warehouse.qualify("totals"), DataType.BIGINT);
  }
}
