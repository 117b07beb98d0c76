package dev.quern.connector.trino;

import static dev.quern.testing.WarehouseContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.connector.trino.catalog.TableNameResolver;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.connector.trino.driver.TrinoDriverAdapter;
import dev.quern.connector.trino.version.ReadPlan;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.remote.JdbcRunner;
import dev.quern.warehouse.remote.RemoteEngine;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrinoSourcesTest extends TrinoFixture {
  @Test
  void namesHaveOneTwoOrThreeParts() {
    database.execute("CREATE TABLE t AS SELECT 1 AS n");
    String catalog = TableNameResolver.of(database.config().connection().url()).catalog();

    assertThat(pin(database.schema() + ".T").version()).isEqualTo(pin("t").version());
    assertThat(read(pin(catalog + "." + database.schema() + ".t"))).containsExactly(List.of(1L));
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> pin("no.such.t"), "no.such.t");
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> pin("a.b.c.d"), "catalog.schema.table");
    assertThat(warehouse.tablesNear(TableName.of(database.schema() + "x", "t")))
        .containsExactly(TableName.of(database.schema(), "t"));
  }

  @Test
  void aRollbackBringsTheOldVersionBack() {
    database.execute("CREATE TABLE t AS SELECT 1 AS n");
    Snapshot first = pin("t");
    Object id = rows(session, "SELECT snapshot_id FROM \"t$refs\"", DataType.BIGINT).get(0).get(0);
    database.execute("INSERT INTO t VALUES 2");
    assertThat(pin("t").version()).isNotEqualTo(first.version());

    database.execute("ALTER TABLE t EXECUTE rollback_to_snapshot(" + id + ")");
    assertThat(pin("t").version()).isEqualTo(first.version());
    assertThat(read(pin("t"))).containsExactly(List.of(1L));
  }

  @Test
  void aColumnDroppedAndAddedAgainIsANewVersionWithoutItsValues() {
    database.execute("CREATE TABLE t AS SELECT 1 AS n, 2 AS m");
    Snapshot before = pin("t");
    database.execute("ALTER TABLE t DROP COLUMN m", "ALTER TABLE t ADD COLUMN m integer");
    Snapshot after = pin("t");

    assertThat(after.version()).isNotEqualTo(before.version());
    assertThat(read(after)).containsExactly(Arrays.asList(1L, null));
    session.confirm(List.of(after));
    database.execute("INSERT INTO t VALUES (3, 4)");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> session.confirm(List.of(after)));
  }

  @Test
  void aRenamedColumnIsReadUnderItsNewName() {
    database.execute("CREATE TABLE t AS SELECT 1 AS n");
    Snapshot before = pin("t");
    database.execute("ALTER TABLE t RENAME COLUMN n TO m");

    assertThat(pin("t").version()).isNotEqualTo(before.version());
    assertThat(pin("t").columns().get(0).name()).isEqualTo("m");
    assertThat(read(pin("t"))).containsExactly(List.of(1L));
  }

  @Test
  void expiryEndsAnOldPinButKeepsTheVersion() {
    database.execute("CREATE TABLE t AS SELECT 1 AS n");
    Snapshot old = pin("t");
    database.execute("INSERT INTO t VALUES 2");
    Snapshot current = pin("t");
    database.execute(
        "SET SESSION iceberg.expire_snapshots_min_retention = '0s'",
        "ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => '0s')");

    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(old));
    assertThat(session.changes(pin("t"), current.checkpoint())).isEqualTo(new Change.None());
  }

  @Test
  void aTableMadeAgainEndsAnOldPin() {
    database.execute("CREATE TABLE t (n integer)");
    Snapshot old = pin("t");
    assertThat(read(old)).isEmpty();
    database.execute("DROP TABLE t", "CREATE TABLE t (n integer)");

    assertThat(pin("t").version()).isNotEqualTo(old.version());
    assertFails(ErrorCode.SOURCE_CHANGED, () -> read(old));
  }

  @Test
  void aViewFollowsItsTablesAndTheViewsUnderIt() {
    database.execute(
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE TABLE u AS SELECT 1 AS n",
        "CREATE VIEW below AS SELECT n FROM t",
        "CREATE VIEW v AS WITH w AS (SELECT n FROM u) SELECT a.n FROM below a LEFT JOIN w ON a.n = w.n");
    Snapshot first = pin("v");
    assertThat(first.isVersioned()).isTrue();
    assertThat(pin("v").version()).isEqualTo(first.version());
    assertThat(first.size().rows()).isEqualTo(1);
    session.confirm(List.of(first));

    database.execute("INSERT INTO u VALUES 1");
    assertFails(ErrorCode.SOURCE_CHANGED, () -> session.confirm(List.of(first)), "v changed");
    Snapshot second = pin("v");
    assertThat(second.version()).isNotEqualTo(first.version());

    database.execute("CREATE OR REPLACE VIEW below AS SELECT n + 1 AS n FROM t");
    assertThat(pin("v").version()).isNotIn(first.version(), second.version());
    assertThat(read(pin("v"))).containsExactly(List.of(2L));
  }

  @Test
  void aViewFollowsWhatItsTextHidesAndWhatItsPlanLeavesOut() {
    database.execute(
        "CREATE TABLE t AS SELECT 'a' AS s",
        "CREATE VIEW below AS SELECT s FROM t WHERE false",
        "CREATE VIEW v AS SELECT listagg(s, ',') WITHIN GROUP (ORDER BY s) AS joined FROM below");
    String version = pin("v").version();
    for (String change :
        List.of(
            "CREATE OR REPLACE VIEW below AS SELECT s FROM t WHERE s LIKE '%a_'",
            "CREATE OR REPLACE VIEW below AS SELECT s FROM t WHERE s LIKE '%b_'",
            "INSERT INTO t VALUES 'bb'")) {
      assertThat(pin("v").version()).isEqualTo(version);
      database.execute(change);
      assertThat(pin("v").version()).as(change).isNotEqualTo(version);
      version = pin("v").version();
    }
    assertThat(read(pin("v"))).containsExactly(List.of("bb"));
  }

  @Test
  void theDateAndTheUserArePartOfAViewsPlan() {
    database.execute(
        "CREATE VIEW below AS SELECT current_user AS who, current_date AS today",
        "CREATE VIEW v AS SELECT * FROM below");
    var connection = database.config().connection();
    TrinoTableName name =
        TableNameResolver.of(connection.url()).resolve(TableName.of("v")).orElseThrow();
    try (RemoteEngine remote = new RemoteEngine(new TrinoDriverAdapter(connection), connection);
        JdbcRunner statements = remote.statements(Work.background(Work.Purpose.FRESHNESS, ""))) {
      assertThat(ReadPlan.of(name, statements).text())
          .contains("'postgres'")
          .containsPattern("date '\\d{4}-\\d\\d-\\d\\d'");
    }
  }

  @Test
  void nothingIsBuiltOfAViewThatShowsEachLoginOtherRows() {
    database.execute("CREATE VIEW v AS SELECT current_user AS who");
    ConnectionConfig usual = database.config().connection();
    var two =
        new ConnectionConfig(
            usual.url(),
            usual.queries(),
            new ConnectionConfig.Login("builder", null, Map.of()),
            usual.maxConnections(),
            usual.connectTimeout(),
            usual.refreshTimeout());
    try (TrinoWarehouse apart = new TrinoWarehouse(two, database.config().schema());
        Session refresh = apart.open(Work.background(Work.Purpose.REFRESH, ""))) {
      assertFails(ErrorCode.MISSING_PRIVILEGE, () -> refresh.pin(TableName.of("v")), "two logins");
    }
  }

  @Test
  void aViewThatVariesByItselfOrReadsWhatHasNoVersionHasNone() {
    database.execute(
        "CREATE TABLE t AS SELECT DATE '2020-01-01' AS d",
        "CREATE VIEW recent AS SELECT d, now() AS seen FROM t",
        "CREATE VIEW over_clock AS SELECT * FROM recent",
        "CREATE VIEW lucky AS SELECT d FROM t WHERE rand() < 0.5",
        "CREATE VIEW sample AS SELECT d FROM t TABLESAMPLE SYSTEM (50)",
        "CREATE VIEW over_other AS SELECT d, name FROM t, tpch.tiny.region",
        "CREATE MATERIALIZED VIEW kept AS SELECT d FROM t",
        "REFRESH MATERIALIZED VIEW kept",
        "CREATE VIEW over_kept AS SELECT d FROM kept");

    for (String name :
        List.of("over_clock", "lucky", "sample", "over_other", "kept", "over_kept")) {
      assertThat(pin(name).isVersioned()).as(name).isFalse();
    }
  }

  @Test
  void anotherConnectorHasNoVersionAndPortableTypes() {
    String table = "memory.default." + database.schema();
    database.execute(
        """
        CREATE TABLE %s AS SELECT TINYINT '1' AS a, REAL '1.2345678' AS b, CAST('x' AS char(3)) AS c,
          CAST('y' AS varchar(9)) AS d, UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' AS e,
          TIMESTAMP '2024-12-31 23:59:59.999999999' AS f, TIMESTAMP '1500-03-01 00:00:01' AS g,
          at_timezone(TIMESTAMP '2024-11-03 06:30:00.123456789 UTC', 'America/New_York') AS h,
          1.50 AS i, ARRAY['z'] AS j, DATE '-0044-03-15' AS k
        """
            .formatted(table));
    try {
      Snapshot snapshot = pin(table);
      assertThat(snapshot.isVersioned()).isFalse();
      assertThat(pin(table).version()).isNotEqualTo(snapshot.version());
      assertThat(session.changes(snapshot, snapshot.checkpoint()))
          .isInstanceOf(Change.Unknown.class);
      assertThat(snapshot.size().rows()).isEqualTo(1);
      assertThat(read(snapshot).get(0))
          .containsExactly(
              1L,
              1.2345678,
              "x",
              "y",
              "12151fd2-7586-11e9-8f9e-2a86e4085a59",
              LocalDateTime.parse("2024-12-31T23:59:59.999999"),
              LocalDateTime.parse("1500-03-01T00:00:01"),
              Instant.parse("2024-11-03T06:30:00.123456Z"),
              new BigDecimal("1.50"),
              List.of("z"),
              LocalDate.of(-44, 3, 15));
      assertThat(session.createTable("copy", "SELECT * FROM " + snapshot.relation()).bytes())
          .isPositive();
    } finally {
      database.execute("DROP TABLE " + table);
    }
  }
}
