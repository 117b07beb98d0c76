package dev.quern.connector.trino;

import static dev.quern.testing.WarehouseContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.table.DataType;
import dev.quern.testing.LoopbackProxy;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.ConnectionConfig.Login;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TrinoConnectionTest extends TrinoFixture {
  private static final String ENDLESS_QUERY = "SELECT max(n) FROM " + ENDLESS;
  private static final Login READER = new Login("reader", null, Map.of());
  private static final Login WRITER = new Login("writer", null, Map.of());
  private static final Duration LONG = Duration.ofMinutes(1);

  @Test
  void queriesAndBackgroundWorkHaveTheirOwnLoginsAndATag() {
    try (Warehouse two = open(url(), LONG, LONG);
        Session query = two.open(new Work(Work.Purpose.QUERY, database.schema(), "*/ o'n\n--"));
        Session refresh = two.open(WORK)) {
      assertThat(
              rows(query, "SELECT current_user, current_timezone()", DataType.TEXT, DataType.TEXT))
          .containsExactly(List.of("reader", "UTC"));
      assertThat(rows(refresh, "SELECT current_user", DataType.TEXT))
          .containsExactly(List.of("writer"));
    }
    assertThat(ours("query").get(0))
        .startsWith(
            "/* quern purpose='query',view='%s',user='*%%2F%%20o%%27n%%0A--' */ SELECT"
                .formatted(database.schema()));
  }

  @Test
  void cancellingStopsTheQueryInTheEngine() throws Exception {
    try (Session running = warehouse.open(tagged())) {
      var failure =
          CompletableFuture.runAsync(
              () ->
                  assertFails(
                      ErrorCode.CANCELLED, () -> rows(running, ENDLESS_QUERY, DataType.BIGINT)));
      awaitOurs("state", "RUNNING");
      running.cancel();
      failure.get();
    }
    awaitOurs("error_code", "USER_CANCELED");
  }

  @Test
  void aTimeOutStopsTheQueryInTheEngine() throws Exception {
    try (Warehouse hasty = open(url(), LONG, Duration.ofSeconds(1));
        Session running = hasty.open(tagged())) {
      assertFails(
          ErrorCode.TIMEOUT, () -> rows(running, ENDLESS_QUERY, DataType.BIGINT), "1000 ms");
      awaitOurs("error_code", "USER_CANCELED");
    }
  }

  @Test
  void anOutageIsReportedAndOutlived() throws Exception {
    try (LoopbackProxy proxy = proxy()) {
      proxy.goDown();
      try (Warehouse behind = open(through(proxy), Duration.ofSeconds(2), LONG);
          Session reader = behind.open(WORK)) {
        assertFails(ErrorCode.WAREHOUSE_UNAVAILABLE, () -> one(reader), "Trino cannot be reached");
        proxy.comeBack();
        assertThat(one(reader)).isEqualTo(1L);
        proxy.goDown();
        assertFails(ErrorCode.WAREHOUSE_UNAVAILABLE, () -> one(reader));
        proxy.comeBack();
        assertThat(one(reader)).isEqualTo(1L);
      }
    }
  }

  @Test
  void aResultCutByAnOutageFailsAndIsNotStartedAgain() throws Exception {
    try (LoopbackProxy proxy = proxy();
        Warehouse behind = open(through(proxy), Duration.ofSeconds(2), LONG);
        Session reader = behind.open(tagged());
        Rows rows = reader.query("SELECT n FROM " + ENDLESS, List.of(DataType.BIGINT))) {
      rows.next();
      proxy.goDown();
      assertFails(
          ErrorCode.WAREHOUSE_UNAVAILABLE,
          () -> {
            while (rows.next() != null) {}
          });
    }
    List<String> ids = ours("query_id");
    database.execute("CALL system.runtime.kill_query('" + ids.get(0) + "', 'orphaned')");
    assertThat(ids).hasSize(1);
  }

  @Test
  void aCatalogThatCannotBeWrittenSaysWhatIsMissing() {
    try (Warehouse readOnly = new TrinoWarehouse(database.config().connection(), "tpch.tiny");
        Session writer = readOnly.open(WORK)) {
      assertFails(
          ErrorCode.MISSING_PRIVILEGE,
          () -> writer.createTable("t", "SELECT 1 AS n"),
          "create tables in schema tpch.tiny");
      assertThat(one(writer)).isEqualTo(1L);
    }
  }

  @Test
  void aBadSettingIsReportedWithoutSecrets() {
    String url = url() + "?accessToken=hunter2&noSuchSetting=1";
    try (Warehouse broken = open(url, LONG, LONG);
        Session reader = broken.open(WORK)) {
      assertFails(ErrorCode.WAREHOUSE_UNAVAILABLE, () -> one(reader), "noSuchSetting");
      assertThatThrownBy(() -> one(reader)).hasMessageNotContaining("hunter2");
    }
  }

  private Warehouse open(String url, Duration connectTimeout, Duration refreshTimeout) {
    return new TrinoWarehouse(
        new ConnectionConfig(url, READER, WRITER, 2, connectTimeout, refreshTimeout),
        database.config().schema());
  }

  private String url() {
    return database.config().connection().url();
  }

  private URI server() {
    return URI.create(url().substring("jdbc:".length()));
  }

  private LoopbackProxy proxy() throws Exception {
    return new LoopbackProxy(server().getHost(), server().getPort());
  }

  private String through(LoopbackProxy proxy) {
    return url().replace(server().getAuthority(), "127.0.0.1:" + proxy.port());
  }

  private Work tagged() {
    return new Work(Work.Purpose.QUERY, database.schema(), "ana");
  }

  /** Returns a column of Trino's record of the queries that are tagged with this test's schema. */
  private List<String> ours(String column) {
    String sql =
        "SELECT %s FROM system.runtime.queries WHERE starts_with(query, '/* quern purpose=''query'',view=''%s')"
            .formatted(column, database.schema());
    return rows(session, sql, DataType.TEXT).stream()
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }

  private void awaitOurs(String column, String value) throws InterruptedException {
    while (!ours(column).equals(List.of(value))) {
      Thread.sleep(20);
    }
  }

  private static Object one(Session session) {
    return rows(session, "SELECT 1", DataType.BIGINT).get(0).get(0);
  }
}
