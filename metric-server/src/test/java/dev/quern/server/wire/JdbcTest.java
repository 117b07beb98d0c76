package dev.quern.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.server.Shop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;

@Timeout(120)
class JdbcTest {
  private static WireShop wire;

  @BeforeAll
  static void serve(@TempDir Path dir) throws IOException {
    wire = new WireShop(dir);
  }

  @AfterAll
  static void stop() {
    wire.close();
  }

  /** From the sixth run the statement is named, undescribed, and its values are binary. */
  @Test
  void valuesSurviveTheRoundTripAsTextAndAsBytes() throws SQLException {
    List<Object> values =
        List.of(
            true,
            -7,
            7L,
            Long.MIN_VALUE,
            1e-7,
            0.1 + 0.2,
            -1e300,
            "ü'\"\\😀",
            new BigDecimal("0.00"),
            new BigDecimal("-12345678901234567890.0001000"),
            new BigDecimal("10000"),
            new BigDecimal("0.00001"),
            LocalDate.of(1999, 12, 31),
            LocalDateTime.of(1969, 7, 20, 20, 17, 40, 120_000),
            OffsetDateTime.of(2024, 3, 31, 1, 30, 0, 0, ZoneOffset.UTC));
    try (Connection connection = wire.connect("options=-c%20application_name=test")) {
      connection.createStatement().execute("SET TIME ZONE 'Asia/Kolkata'");
      for (Object value : values) {
        try (PreparedStatement echo =
            connection.prepareStatement("SELECT ? AS v" + values.indexOf(value))) {
          for (int run = 0; run < 8; run++) {
            echo.setObject(1, value);
            assertThat(only(echo.executeQuery()).getObject(1, value.getClass()))
                .as("run %d", run)
                .isEqualTo(value);
          }
        }
      }
    }
  }

  @Test
  void aPreparedStatementTakesNewValuesAndFollowsAnEditedView() throws SQLException {
    try (Connection connection = wire.connect("");
        PreparedStatement total =
            connection.prepareStatement("SELECT SUM(total) FROM shop WHERE day >= ? AND id <> ?")) {
      for (int run = 0; run < 8; run++) {
        total.setDate(1, java.sql.Date.valueOf("2024-02-01"));
        total.setLong(2, 3 + run % 2);
        assertThat(only(total.executeQuery()).getString(1))
            .isEqualTo(run % 2 == 0 ? "5.00" : "0.25");
      }
      wire.shop.write("views/shop.yaml", Shop.VIEW.replace("SUM(amount)", "MAX(source.day)"));
      assertThat(only(total.executeQuery()).getString(1)).isEqualTo("2024-02-01");
    } finally {
      wire.shop.write("views/shop.yaml", Shop.VIEW);
    }
  }

  @Test
  void theTimeZoneAppliesToTheQuery() throws SQLException {
    try (Connection connection = wire.connect("");
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone TO 'GMT-05:30'");
      ResultSet row =
          only(
              statement.executeQuery(
                  "SELECT TIMESTAMPTZ '2024-01-01 20:00Z', TIMESTAMPTZ '2024-01-01 20:00Z'::date"));
      assertThat(row.getString(1)).isEqualTo("2024-01-02 01:30:00+05:30");
      assertThat(row.getString(2)).isEqualTo("2024-01-02");
    }
  }

  @Test
  void switchesTurnOffTheCacheAndMaterializations() throws Exception {
    String sql = "SELECT MEASURE(sold) FROM shop";
    try (Connection connection = wire.connect("");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
      wire.project.materializer().refresh().refresh("shop", RefreshRequest.AUTO);
      statement.execute(sql);
      statement.execute(sql);
      assertThat(wire.awaitEnd(sql).cached()).isTrue();
      statement.execute("SET quern.cache = off;" + sql);
      assertThat(wire.awaitEnd(sql).cached()).isFalse();
      assertThat(wire.awaitEnd(sql).routes().get(0).materialization()).isEqualTo("by_channel");
      statement.execute("SET quern.materializations = off;" + sql);
      assertThat(wire.awaitEnd(sql).routes().get(0).materialization()).isNull();
      assertThat(wire.awaitEnd(sql).user()).isEqualTo("ana");
    }
  }

  /** The expected bytes are PostgreSQL's own. */
  @Test
  void copiesAResultAsTextCsvAndBinary() throws Exception {
    String copy =
        "COPY (SELECT count(*) AS n, E'a\\t\"b,' AS \"x,y\", '' AS e, NULL AS z FROM shop) TO STDOUT ";
    try (Connection connection = wire.connect("")) {
      assertThat(copied(connection, copy)).asString(UTF_8).isEqualTo("4\ta\\t\"b,\t\t\\N\n");
      assertThat(copied(connection, copy + "WITH CSV HEADER"))
          .asString(UTF_8)
          .isEqualTo("n,\"x,y\",e,z\n4,\"a\t\"\"b,\",\"\",\n");
      assertThat(
              copied(
                  connection,
                  copy + "(FORMAT csv, DELIMITER ';', NULL '-', ESCAPE '!', FORCE_QUOTE *)"))
          .asString(UTF_8)
          .isEqualTo("\"4\";\"a\t!\"b,\";\"\";-\n");
      assertThat(
              HexFormat.of()
                  .formatHex(copied(connection, "COPY (SELECT 7, NULL) TO STDOUT (FORMAT binary)")))
          .isEqualTo(
              "5047434f50590aff0d0a00"
                  + "0000000000000000"
                  + "0002"
                  + "0000000400000007"
                  + "ffffffff"
                  + "ffff");
    }
  }

  @Test
  void aCopyThatFailsOnTheWayEndsInAnError() throws Exception {
    String copy =
        "COPY (SELECT CASE WHEN g < 90000 THEN 'plain' ELSE chr(8364) END FROM generate_series(1, 90000) g ORDER BY g) TO STDOUT";
    try (Connection connection = wire.connect("allowEncodingChanges=true")) {
      connection.createStatement().execute("SET client_encoding = 'LATIN1'");
      var bytes = new ByteArrayOutputStream();
      assertThatThrownBy(
              () -> connection.unwrap(PGConnection.class).getCopyAPI().copyOut(copy, bytes))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22P05"));
      assertThat(bytes.size()).isPositive();
      assertThat(copied(connection, "COPY (SELECT chr(233)) TO STDOUT"))
          .containsExactly(0xe9, '\n');
    }
  }

  private static byte[] copied(Connection connection, String sql) throws SQLException, IOException {
    var bytes = new ByteArrayOutputStream();
    assertThat(connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql, bytes)).isEqualTo(1);
    return bytes.toByteArray();
  }

  @Test
  void anErrorPointsIntoTheText() throws SQLException {
    try (Connection connection = wire.connect("preferQueryMode=simple")) {
      assertThatThrownBy(
              () -> connection.createStatement().execute("SELECT '😀',\n nope FROM shop"))
          .isInstanceOfSatisfying(
              PSQLException.class,
              failure -> assertThat(failure.getServerErrorMessage().getPosition()).isEqualTo(14));
    }
  }

  @Test
  void anErrorInTheCatalogQueryOfACursorPointsIntoTheText() throws SQLException {
    String sql = "DECLARE c CURSOR WITH HOLD FOR SELECT TRY_CAST(oid AS int) FROM pg_class";
    try (Connection connection = wire.connect("preferQueryMode=simple")) {
      assertThatThrownBy(() -> connection.createStatement().execute(sql))
          .isInstanceOfSatisfying(
              PSQLException.class,
              failure ->
                  assertThat(failure.getServerErrorMessage().getPosition())
                      .isEqualTo(sql.indexOf("TRY_CAST") + 1));
    }
  }

  @Test
  void aLargeResultIsFetchedInPartsAndMayBeAbandoned() throws Exception {
    try (Connection connection = wire.connect("");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      long sum = 0;
      for (ResultSet rows = statement.executeQuery(WireShop.MILLION_ROWS); rows.next(); ) {
        sum += rows.getLong(1) * rows.getLong(2);
      }
      assertThat(sum).isEqualTo(499_500L * 499_500);

      String again = WireShop.MILLION_ROWS + " WHERE a.n > 0";
      assertThat(statement.executeQuery(again).next()).isTrue();
      connection.commit();
      assertThat(wire.awaitEnd(again).error()).contains("closed the result");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void cancelStopsTheEngineAndKeepsTheConnection(int maxRows) throws SQLException {
    try (Connection connection = wire.connect("");
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(maxRows);
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute(WireShop.ENDLESS))
          .isInstanceOfSatisfying(
              SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("57014"));
      assertThat(connection.isValid(5)).isTrue();
    }
  }

  private static ResultSet only(ResultSet rows) throws SQLException {
    assertThat(rows.next()).isTrue();
    assertThat(rows.isLast()).isTrue();
    return rows;
  }
}
