package dev.quern.server.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.quern.history.HistoryEntry;
import dev.quern.model.access.Requester;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.project.BrokenView;
import dev.quern.server.query.ResultHeader.Source;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class QueryServiceTest {
  private static final String TOTAL = "SELECT MEASURE(total) FROM shop";
  private static final String BY_ID = "SELECT id, MEASURE(total) FROM shop GROUP BY 1";

  private Shop shop;
  private OpenProject open;

  @BeforeEach
  void open(@TempDir Path dir) {
    shop = Shop.in(dir);
    open = openProject();
  }

  @AfterEach
  void close() {
    open.close();
  }

  @Test
  void cachesUntilASourceChanges() {
    assertThat(ask(TOTAL).header().source()).isEqualTo(Source.ENGINE);
    assertThat(ask(TOTAL).header().source()).isEqualTo(Source.CACHE);
    addOrders(1);

    assertThat(value(TOTAL)).isEqualTo("36.75");
    assertThat(open.materializer().history().latest(10))
        .extracting(HistoryEntry::cached)
        .containsExactly(false, true, false);
  }

  @Test
  void cachedAnswersAreDemandAndProbesAreNot() {
    open.close();
    shop.write("quern.yaml", "advisor: {budget: 1MB}\n");
    addOrders(100);
    open = openProject();
    String byDay = "SELECT day, MEASURE(total) AS t FROM shop %s GROUP BY 1";
    for (int round = 0; round < 3; round++) {
      ask(byDay.formatted("") + " LIMIT 0");
      ask(byDay.formatted("WHERE 1 = 0"));
      ask("SELECT * FROM (" + byDay.formatted("") + ") AS probe WHERE 0 = 1");
    }
    assertThat(open.materializer().advisor().advise().created()).isEmpty();
    IntStream.range(0, 3).forEach(round -> ask(byDay.formatted("")));
    assertThat(open.materializer().advisor().advise().created()).hasSize(1);
  }

  @Test
  void withCachingOffNeitherReadsNorFills() {
    QueryRequest uncached = request(TOTAL, false);
    open.queries().answer(uncached);

    assertThat(ask(TOTAL).header().source()).isEqualTo(Source.ENGINE);
    assertThat(open.queries().answer(uncached).header().source()).isEqualTo(Source.ENGINE);
  }

  @Test
  void keepsTheCacheWithinItsBytes() {
    for (int id = 0; id < 100; id++) {
      ask("SELECT '" + "x".repeat(500) + "', " + id);
    }
    assertThat(open.queries().cache().bytes()).isBetween(40_000L, 80_000L);
  }

  @Test
  void answersButDoesNotCacheALargeResult() {
    addOrders(500);
    ask(BY_ID);

    Answer again = ask(BY_ID);
    assertThat(again.rows()).hasSize(504);
    assertThat(again.header().source()).isEqualTo(Source.ENGINE);
  }

  @Test
  void streamsWhatIsTooLargeToHold() {
    addOrders(5000);
    assertFails(BY_ID, ErrorCode.LIMIT_EXCEEDED, "LIMIT");

    assertThat(streamed(BY_ID, () -> {})).hasSize(5004);
  }

  @Test
  void readsAgainWhenAFileIsReplacedUnderTheQuery() {
    List<Runnable> once = new ArrayList<>();
    once.add(() -> shop.write("data/orders/first.csv", Shop.HEADER + "1,2024-01-05,web,7.00\n"));

    List<Object[]> rows =
        streamed(
            TOTAL,
            () -> {
              once.forEach(Runnable::run);
              once.clear();
            });

    assertThat(rows.get(0)[0]).hasToString("7.00");
    assertThat(value(TOTAL)).isEqualTo("7.00");
  }

  @Test
  void cancelsTheEngineAtTheTimeOut() {
    addOrders(5000);
    open.close();
    shop.write("quern.yaml", "query_timeout: 200ms\n");
    open = openProject();

    assertFails(
        "WITH ids AS (SELECT id FROM shop GROUP BY 1)"
            + " SELECT max(a.id + b.id + c.id + d.id) FROM ids a, ids b, ids c, ids d",
        ErrorCode.TIMEOUT,
        "cancelled");
  }

  @Test
  void goesOnWhenItsStateFolderIsDeleted() throws Exception {
    // The engine reads such a file from a copy in that folder.
    shop.write("data/prices.csv", "id;price\n1;1,50\n2;2,25\n");
    shop.write("views/prices.yaml", "source: prices\nmeasures: [{name: p, expr: SUM(price)}]\n");
    assertThat(value("SELECT MEASURE(p) FROM prices")).isEqualTo("3.75");
    assertThat(open.materializer().history().latest(10)).hasSize(1);

    try (Stream<Path> files = Files.walk(shop.dir().resolve(".quern"))) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }

    assertThat(value("SELECT MEASURE(p) * 2 FROM prices")).isEqualTo("7.50");
    open.close();
    open = openProject();
    assertThat(open.materializer().history().latest(10)).hasSize(2);
  }

  @Test
  void namesTheEnginesMemoryLimit() {
    open.close();
    shop.write("quern.yaml", "warehouse: {memory: 70MB}\n");
    open = openProject();

    assertFails(
        "SELECT length(string_agg(repeat(n::text, 900), '')) FROM generate_series(1, 90000) n",
        ErrorCode.OUT_OF_MEMORY,
        "warehouse.memory");
    assertThat(value(TOTAL)).isEqualTo("35.75");
  }

  @Test
  void stopsPlanningAtTheTimeOut() {
    open.close();
    shop.write("quern.yaml", "query_timeout: 1ms\n");
    open = openProject();

    StringBuilder doubling = new StringBuilder("WITH c0 AS (SELECT 1)");
    for (int i = 0; i < 24; i++) {
      doubling.append(",c%d AS (SELECT 1 FROM c%d a,c%2$d b)".formatted(i + 1, i));
    }

    assertFails(doubling + " SELECT 1 FROM c24", ErrorCode.TIMEOUT, "query_timeout");
  }

  @Test
  void followsEditsAndKeepsTheLastGoodDefinition() throws Exception {
    assertThat(value(TOTAL)).isEqualTo("35.75");
    shop.write("views/shop.yaml", Shop.VIEW.replace("SUM(amount)", "MAX(amount)"));
    assertThat(value(TOTAL)).isEqualTo("20.00");

    for (String broken :
        List.of("source: [", Shop.VIEW.replace("amount", "amont"), Shop.VIEW + "filtr: id > 2\n")) {
      shop.write("views/shop.yaml", broken);
      assertThat(value(TOTAL)).isEqualTo("20.00");
      assertThat(open.project().inspect().brokenViews())
          .extracting(BrokenView::serving)
          .containsExactly(BrokenView.Serving.LAST_GOOD_DEFINITION);
    }

    Files.delete(shop.dir().resolve("views/shop.yaml"));
    assertFails(TOTAL, ErrorCode.UNKNOWN_VIEW, "shop");
    assertThat(open.project().inspect().faults()).isEmpty();
  }

  @Test
  void servesAViewOnceItsTableAppears() {
    shop.write("views/late.yaml", "source: returns\nmeasures: [{name: n, expr: COUNT(*)}]\n");
    assertFails("SELECT MEASURE(n) FROM late", ErrorCode.INVALID_DEFINITION, "views/late.yaml:1");

    shop.write("data/returns.csv", "id\n1\n2\n");
    assertThat(value("SELECT MEASURE(n) FROM late")).isEqualTo("2");
  }

  @Test
  void compilesAgainWhenColumnsChange() {
    assertThat(value(TOTAL)).isEqualTo("35.75");
    shop.write("data/orders/first.csv", Shop.HEADER + "1,2024-01-05,web,0.1234\n");
    assertThat(value(TOTAL)).isEqualTo("0.1234");

    shop.write("data/orders/first.csv", "id,day,channel\n1,2024-01-05,web\n");
    assertFails(TOTAL, ErrorCode.INVALID_DEFINITION, "amount");

    shop.write("data/orders/first.csv", Shop.HEADER + "1,2024-01-05,web,3\n");
    assertThat(value(TOTAL)).isEqualTo("3");
  }

  @Test
  void saysThatNewSettingsNeedARestart() {
    assertThat(open.project().inspect().restartNeeded()).isFalse();
    shop.write("quern.yaml", "max_staleness: 1h\n");
    assertThat(open.project().inspect().restartNeeded()).isTrue();
  }

  private OpenProject openProject() {
    String limits = "limits: {sql_length: 1000, http_result_size: 100kB, cache_size: 80kB}\n";
    try {
      String settings = Files.readString(shop.dir().resolve("quern.yaml"));
      shop.write("quern.yaml", settings.endsWith(limits) ? settings : settings + limits);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new OpenProject(
        shop.dir(), new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());
  }

  private void addOrders(int count) {
    shop.write(
        "data/orders/second.csv",
        IntStream.range(100, 100 + count)
            .mapToObj(id -> id + ",2024-03-01,web,1.00\n")
            .collect(Collectors.joining("", Shop.HEADER, "")));
  }

  private List<Object[]> streamed(String sql, Runnable onStart) {
    List<Object[]> rows = new ArrayList<>();
    RowSink sink =
        new RowSink() {
          @Override
          public void start(ResultHeader header) {
            rows.clear();
            onStart.run();
          }

          @Override
          public void accept(Object[] row) {
            rows.add(row);
          }
        };
    open.queries().stream(request(sql, false), sink, new Cancellation());
    return rows;
  }

  private void assertFails(String sql, ErrorCode code, String cause) {
    assertThatExceptionOfType(QuernException.class)
        .isThrownBy(() -> ask(sql))
        .withMessageContaining(cause)
        .extracting(QuernException::code)
        .isEqualTo(code);
  }

  private String value(String sql) {
    return String.valueOf(ask(sql).rows().get(0)[0]);
  }

  private Answer ask(String sql) {
    return open.queries().answer(request(sql, true));
  }

  private static QueryRequest request(String sql, boolean cache) {
    return QueryRequest.of(
        sql,
        List.of(),
        new QueryRequest.Settings(ZoneOffset.UTC, cache, true),
        Requester.unverified("test"),
        null);
  }
}
