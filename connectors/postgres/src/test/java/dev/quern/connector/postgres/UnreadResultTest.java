package dev.quern.connector.postgres;

import static dev.quern.testing.WarehouseContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.remote.JdbcRunner;
import dev.quern.warehouse.remote.RemoteEngine;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnreadResultTest extends PostgresFixture {
  private static final Work QUERY = new Work(Work.Purpose.QUERY, "sales", "ana");
  private static final int ROWS = 10_000;

  @BeforeEach
  void fill() {
    database.execute("CREATE TABLE t AS SELECT generate_series(1, " + ROWS + ") AS n");
  }

  @Test
  void itLetsItsTableBeAlteredAndIsStillReadWhole() {
    try (Session session = warehouse.open(QUERY)) {
      Snapshot table = session.pin(TableName.of("t"));
      try (Rows rows =
          session.query(
              "SELECT n, 1.5, ARRAY['a', NULL], NULL FROM t ORDER BY n",
              List.of(
                  DataType.BIGINT, DataType.decimal(2, 1), DataType.TEXT_ARRAY, DataType.TEXT))) {
        session.confirm(List.of(table));
        assertThat(rows.next()[0]).isEqualTo(1L);
        alter();
        for (long n = 2; n <= ROWS; n++) {
          assertThat(rows.next())
              .containsExactly(n, new BigDecimal("1.5"), Arrays.asList("a", null), null);
        }
        assertThat(rows.next()).isNull();
      }
      session.confirm(List.of(table));
    }
  }

  @Test
  void oneTooLargeToSetAsideGivesWay() {
    List<DataType> types = List.of(DataType.BIGINT);
    try (RemoteEngine remote =
            new RemoteEngine(new PostgresDriverAdapter(), database.config().connection());
        JdbcRunner statements = new Transactions(remote, QUERY).open();
        Rows rows = SpooledRows.of(statements.query("TABLE t", types), statements, 1)) {
      alter();
      assertFails(ErrorCode.OVERLOADED, rows::next, "unread");
    }
  }

  private void alter() {
    database.execute("SET lock_timeout = '30s'", "ALTER TABLE t ADD c int");
  }
}
