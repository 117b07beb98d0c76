package dev.quern.connector.postgres;

import static dev.quern.testing.WarehouseContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest extends PostgresFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          smallint       | 32767     | integer        | 32767
          real           | 0.1       | double         | 0.1
          char(5)        | ab        | text           | ab
          mood           | low       | text           | low
          price          | 1.5       | decimal(7,2)   | 1.50
          money          | 12.34     | decimal(19,2)  | 12.34
          numeric        | 1.25      | decimal        | 1.25
          numeric(42,1)  | 1e40      | decimal        | 10000000000000000000000000000000000000000.0
          varchar[]      | {a,b}     | text_array     | [a, b]
          timestamptz    | infinity  | timestamptz    | +999999999-12-31T23:59:59.999999Z
          timestamptz    | -infinity | timestamptz    | -999999999-01-01T00:00:00Z
          jsonb          | [1]       | other          | [1]
          uuid           | 00000000-0000-0000-0000-00000000000A | text | 00000000-0000-0000-0000-00000000000a
          """)
  void columnsHavePortableTypes(String declared, String stored, String type, String read) {
    database.execute(
        "CREATE TYPE mood AS ENUM ('low')",
        "CREATE DOMAIN amount AS numeric(7,2)",
        "CREATE DOMAIN price AS amount",
        "CREATE TABLE t (c " + declared + ")",
        "INSERT INTO t VALUES ('" + stored + "')");
    Snapshot snapshot = pin("t");
    DataType portable = snapshot.columns().get(0).type();
    assertThat(portable).hasToString(type);
    assertThat(value("SELECT c FROM " + snapshot.relation() + " t", portable)).hasToString(read);
  }

  @Test
  void namesIgnoreCaseAndSayWhenThatIsAmbiguous() {
    database.execute(
        "CREATE TABLE \"Order Lines\" (\"Net Amount\" int)",
        "CREATE TABLE \"Twin\" (a int)",
        "CREATE TABLE \"TWIN\" (b int)");
    assertThat(pin(database.schema() + ".order lines").columns())
        .containsExactly(new Column("Net Amount", DataType.INTEGER));
    assertFails(ErrorCode.UNREADABLE_SOURCE, () -> pin("twin"), "Twin", "TWIN");
    database.execute("CREATE TABLE twin (c int)");
    assertThat(pin("twin").columns()).extracting(Column::name).containsExactly("c");
  }

  @Test
  void aLoginThatCannotWriteReadsAndIsToldWhatItLacks() {
    String reader = role("reader");
    database.execute(
        "CREATE TABLE t AS SELECT 1 AS n",
        "CREATE TABLE secret (n int)",
        "CREATE VIEW v AS SELECT n FROM secret",
        "GRANT SELECT ON t, v TO " + reader);
    logInAs(reader, reader);
    assertThat(pin("t").isVersioned()).isTrue();
    assertThat(pin("v").isVersioned()).isFalse();
    assertFails(ErrorCode.MISSING_PRIVILEGE, () -> pin("secret"), "secret");
    try (Session session = warehouse.open(WORK)) {
      assertFails(
          ErrorCode.MISSING_PRIVILEGE,
          () -> session.createTable("x", "SELECT 1 AS n"),
          reader,
          database.config().schema());
      session.dropTable("x");
    }
  }

  @Test
  void theQueryLoginReadsWhatTheBackgroundLoginStored() {
    String builder = role("builder");
    database.execute("CREATE SCHEMA " + database.config().schema() + " AUTHORIZATION " + builder);
    logInAs(role("reader"), builder);
    try (Session session = warehouse.open(WORK)) {
      session.createTable("x", "SELECT 7 AS n");
      session.commit();
    }
    assertThat(value("SELECT n FROM " + warehouse.qualify("x"), DataType.BIGINT)).isEqualTo(7L);
    String analyzed = "SELECT reltuples FROM pg_class WHERE oid = '%s'::regclass";
    assertThat(value(analyzed.formatted(warehouse.qualify("x")), DataType.DOUBLE)).isEqualTo(1.0);
  }
}
