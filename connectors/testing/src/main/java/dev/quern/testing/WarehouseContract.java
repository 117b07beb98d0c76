package dev.quern.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what every engine must do. */
public abstract class WarehouseContract {
  protected static final Work WORK = Work.background(Work.Purpose.REFRESH, "sales");

  protected Warehouse warehouse;
  protected Session session;
  protected TableName numbers;

  protected abstract Warehouse openWarehouse() throws Exception;

  /** Adds rows, in one commit, to a source table with one bigint column {@code n}. */
  protected abstract void append(TableName table, long... values) throws Exception;

  /** Leaves the table with just these rows. */
  protected abstract void replace(TableName table, long... values) throws Exception;

  /** Returns a FROM item whose bigint column {@code n} has 0 to {@code count - 1}, in any order. */
  protected abstract String series(long count);

  /** Returns the schema that holds the sources. */
  protected String schema() {
    return "shop";
  }

  /** Returns a table name that is as hard to quote as the engine allows. */
  protected String oddName() {
    return "odd \"name\"";
  }

  /** Returns the engine's type for an instant to the microsecond. */
  protected String instantType() {
    return "TIMESTAMP WITH TIME ZONE";
  }

  @BeforeEach
  void open() throws Exception {
    warehouse = openWarehouse();
    numbers = TableName.of(schema(), "numbers");
    session = warehouse.open(WORK);
  }

  @AfterEach
  void close() {
    session.close();
    warehouse.close();
  }

  @Test
  void describesAndReadsASource() throws Exception {
    append(numbers, 1, 2, 3);
    Snapshot snapshot = session.pin(numbers);

    assertThat(snapshot.columns()).containsExactly(new Column("n", DataType.BIGINT));
    assertThat(warehouse.columns(numbers)).contains(snapshot.columns());
    assertThat(snapshot.size().rows()).isEqualTo(3);
    assertThat(sum(snapshot.relation())).isEqualTo(6);
  }

  @Test
  void offersOtherTablesForAnUnknownOne() throws Exception {
    append(numbers, 1);
    TableName misspelt = TableName.of(schema(), "numbrs");

    assertThat(warehouse.columns(misspelt)).isEmpty();
    assertThat(warehouse.tablesNear(misspelt)).contains(numbers);
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> session.pin(misspelt), schema() + ".numbrs");
  }

  @Test
  void aSnapshotKeepsItsRowsAndTheNextHasANewVersion() throws Exception {
    append(numbers, 1);
    Snapshot before = session.pin(numbers);
    append(numbers, 10);

    assertThat(sum(before.relation())).isEqualTo(1);
    session.confirm(List.of(before));
    try (Session later = warehouse.open(WORK)) {
      assertThat(later.pin(numbers).version()).isNotEqualTo(before.version());
    }
  }

  @Test
  void versionsCheckpointsAndStoredTablesOutliveARestart() throws Exception {
    append(numbers, 1, 2);
    Snapshot before = session.pin(numbers);
    session.createTable("kept", "SELECT n FROM " + before.relation() + " AS t");
    session.commit();
    close();
    open();

    Snapshot after = session.pin(numbers);
    assertThat(after.version()).isEqualTo(before.version());
    assertThat(session.changes(after, before.checkpoint())).isEqualTo(new Change.None());
    assertThat(sum(warehouse.qualify("kept"))).isEqualTo(3);
  }

  @Test
  void aRewriteIsNoAppendAndAForeignCheckpointIsAnUnknownChange() throws Exception {
    append(numbers, 1);
    String checkpoint = session.pin(numbers).checkpoint();
    replace(numbers, 2);

    try (Session later = warehouse.open(WORK)) {
      assertThat(session.changes(later.pin(numbers), checkpoint))
          .isNotInstanceOfAny(Change.None.class, Change.Appended.class);
      assertThat(session.changes(later.pin(numbers), "")).isInstanceOf(Change.Unknown.class);
    }
  }

  @Test
  void storesListsAndDropsTables() {
    String name = oddName();
    assertThat(session.createTable(name, "SELECT n FROM " + series(4)).rows()).isEqualTo(4);
    assertThat(session.storedTables()).containsExactly(name);

    session.dropTable(name);
    session.dropTable(name);
    assertThat(session.storedTables()).isEmpty();
    assertFails(ErrorCode.UNKNOWN_TABLE, () -> sum(warehouse.qualify(name)), name);
  }

  @Test
  void aFailedBuildLeavesNoTable() {
    assertFails(
        ErrorCode.INVALID_DATA, () -> session.createTable("broken", failingAt(5_000)), "x5000");
    assertThat(session.storedTables()).isEmpty();
  }

  @Test
  void aFailureLateInAResultIsNotItsEnd() {
    assertFails(ErrorCode.INVALID_DATA, () -> rows(failingAt(900_000), DataType.BIGINT), "x900000");
  }

  @Test
  void anOverflowIsInvalidData() {
    assertFails(
        ErrorCode.INVALID_DATA,
        () -> rows("SELECT n + 9223372036854775807 FROM " + series(3), DataType.BIGINT));
  }

  @Test
  void valuesHaveThePortableClasses() {
    DataType[] types = {
      DataType.BOOLEAN,
      DataType.INTEGER,
      DataType.BIGINT,
      DataType.decimal(9, 3),
      DataType.DOUBLE,
      DataType.TEXT,
      DataType.TEXT_ARRAY
    };
    assertThat(
            rows(
                "SELECT true, 1, CAST(2 AS DECIMAL(38,0)), 1.5, 0.25, 'é', ARRAY['a', NULL]",
                types))
        .containsExactly(
            List.of(true, 1L, 2L, new BigDecimal("1.500"), 0.25, "é", Arrays.asList("a", null)));
    assertThat(rows("SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL", types).get(0))
        .containsOnlyNulls();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0001-01-01 00:00:00",
        "1582-10-10 01:02:03.123456",
        "1969-12-31 23:59:59.5",
        "2024-03-10 02:30:00",
        "2024-11-03 06:30:00"
      })
  void timesIgnoreTheZoneOfTheJvm(String text) {
    LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
    String literal = "TIMESTAMP '" + text + "'";
    String sql =
        "SELECT CAST(%1$s AS DATE), %1$s, CAST(%1$s AS %2$s)".formatted(literal, instantType());
    TimeZone zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      assertThat(rows(sql, DataType.DATE, DataType.TIMESTAMP, DataType.TIMESTAMPTZ))
          .containsExactly(List.of(time.toLocalDate(), time, time.toInstant(ZoneOffset.UTC)));
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void anEndlessResultStreamsPastOtherStatementsUntilCancelled() {
    try (Rows rows =
        session.query("SELECT n FROM " + series(Long.MAX_VALUE), List.of(DataType.BIGINT))) {
      assertThat(rows("SELECT 1", DataType.BIGINT)).hasSize(1);
      for (long n = 0; n < 5_000; n++) {
        assertThat(rows.next()).hasOnlyElementsOfType(Long.class).hasSize(1);
      }
      session.cancel();
      assertFails(ErrorCode.CANCELLED, rows::next);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 50})
  void anotherThreadCanCancel(int delayMillis) {
    CompletableFuture.delayedExecutor(delayMillis, TimeUnit.MILLISECONDS).execute(session::cancel);

    assertFails(
        ErrorCode.CANCELLED,
        () -> session.createTable("endless", "SELECT max(n) AS n FROM " + series(Long.MAX_VALUE)));
    assertThat(session.storedTables()).isEmpty();
  }

  protected List<List<Object>> rows(String sql, DataType... types) {
    List<List<Object>> all = new ArrayList<>();
    try (Rows rows = session.query(sql, List.of(types))) {
      for (Object[] row = rows.next(); row != null; row = rows.next()) {
        all.add(Arrays.asList(row));
      }
    }
    return all;
  }

  protected long sum(String relation) {
    return (Long) rows("SELECT sum(n) FROM " + relation + " AS t", DataType.BIGINT).get(0).get(0);
  }

  private String failingAt(long row) {
    return "SELECT CAST(CASE WHEN n = "
        + row
        + " THEN 'x' ELSE '' END || CAST(n AS VARCHAR) AS BIGINT) AS n FROM "
        + series(row + 1);
  }

  public static void assertFails(ErrorCode code, ThrowingCallable action, String... mentions) {
    assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            QuernException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(
            Stream.concat(Stream.of(""), Stream.of(mentions)).toArray(String[]::new))
        .hasMessageNotContaining("SELECT");
  }
}
