package dev.quern.materializer;

import static dev.quern.materializer.Shop.BY_REGION;
import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static dev.quern.materializer.Shop.VIEW;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.history.usage.Balance;
import dev.quern.history.usage.Tally;
import dev.quern.history.usage.UsageAccount;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.RoutingOptions.Materializations;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.state.MaterializationKey;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Work.Purpose;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsageTest {
  @TempDir Path dir;

  @Test
  void aSavingIsTheMedianBaseQueryLessWhatWasTaken() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      List.of(9000, 100, 90).forEach(millis -> took(shop, SOLD, millis));
      shop.refresh();
      took(shop, BY_REGION, 10);
      took(shop, BY_REGION, 0);

      Balance summary = summary(shop);
      assertThat(summary.grossSaving()).isEqualTo(ofMillis(190));
      assertThat(summary.queries().cacheSaving()).isEqualTo(ofMillis(100));
      assertThat(summary.netSaving()).isEqualTo(ofMillis(190).minus(summary.upkeep().time()));
      assertThat(view(shop).cost(Purpose.QUERY).time()).isEqualTo(ofMillis(9200));
      assertThat(shop.materializer.history().usage().measures())
          .extracting(UsageReport.Line::name, line -> line.balance().grossSaving())
          .containsExactly(
              tuple("sold", ofMillis(0)),
              tuple("largest", ofMillis(95)),
              tuple("total", ofMillis(95)));
    }
  }

  @Test
  void theBaseCostGrowsWithTheSourceAndOutlivesARestart() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      took(shop, SOLD, 100);
      assertThat(view(shop).grossSaving()).isZero();
      shop.refresh();
      shop.writeOrders("second", 100, 200);
      assertThat(shop.refresh().strategy()).isEqualTo(RefreshStrategy.DELTA);
      shop.restart();
      took(shop, SOLD, 10);

      assertThat(summary(shop).grossSaving()).isEqualTo(ofMillis(290));
    }
  }

  @Test
  void fullBuildsStandInForBaseQueriesAndASlowerRouteIsALoss() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.warehouse.afterNext("createTable", () -> shop.clock.advance(ofMillis(400)));
      RefreshRun build = shop.refresh();
      assertThat(build.duration()).isEqualTo(ofMillis(400));
      took(shop, SOLD, 500);

      assertThat(summary(shop).grossSaving()).isEqualTo(ofMillis(-100));
    }
  }

  @Test
  void aStatementCountsOnceAndItsScanBearsItsCost() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      took(shop, SOLD + " UNION ALL " + SOLD + " WHERE order_id >= 0", 100);

      assertThat(view(shop).queries().counts()).isEqualTo(new Tally.Counts(1, 1, 0));
      assertThat(view(shop).cost(Purpose.QUERY).time()).isEqualTo(ofMillis(100));
      assertThat(summary(shop).cost(Purpose.QUERY)).isEqualTo(Cost.NONE);
    }
  }

  @Test
  void aFailedQueryHasOnlyItsCost() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      took(shop, SOLD, 100);
      shop.refresh();
      shop.record(routes(shop, SOLD), Cost.of(ofMillis(7)), "timed out");

      assertThat(summary(shop).queries()).isEqualTo(Tally.of(Cost.of(ofMillis(7))));
    }
  }

  @Test
  void everyKindOfWorkIsMeteredAndStorageIncludesAids() {
    try (var shop =
        new Shop(dir, MANUAL + "advisor: {min_queries: 1, mode: recommend}\n", DECLARED)) {
      shop.refresh();
      shop.askMetered(SOLD);
      shop.askMetered("SELECT day, MEASURE(total) FROM shop GROUP BY 1");
      shop.materializer.refresh().verify("shop");
      shop.materializer.advisor().advise();

      Balance view = view(shop);
      Balance summary = summary(shop);
      assertThat(Purpose.values()).allSatisfy(it -> assertThat(view.cost(it).time()).isPositive());
      assertThat(summary.byPurpose())
          .containsOnlyKeys(Purpose.QUERY, Purpose.FRESHNESS, Purpose.REFRESH, Purpose.AUDIT);
      assertThat(summary.cost(Purpose.REFRESH)).isEqualTo(view.cost(Purpose.REFRESH));
      assertThat(summary.storageBytes())
          .isGreaterThan(bytesThatQueriesRead(shop))
          .isEqualTo(shop.status().bytes())
          .isEqualTo(view.storageBytes());
      assertThat(shop.materializer.history().usage().housekeeping().time()).isPositive();
    }
  }

  @Test
  void whatIsRemovedLeavesTheRunningTotalsAtOnceAndTheRestAfterThirtyDays() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      took(shop, SOLD, 10);
      assertThat(summary(shop).queries().counts().queries()).isEqualTo(1);
      UsageAccount account = UsageAccount.ofMaterialization("shop", "summary");
      assertThat(shop.materializer.history().usageSinceStart()).containsKey(account);

      shop.define(VIEW);
      assertThat(shop.materializer.history().usageSinceStart())
          .doesNotContainKey(account)
          .containsKey(UsageAccount.ofView("shop"));
      shop.clock.advance(ofDays(29));
      assertThat(summary(shop).queries().counts().queries()).isEqualTo(1);
      shop.clock.advance(ofDays(1));
      assertThat(shop.materializer.history().usage().materializations()).isEmpty();
    }
  }

  private static void took(Shop shop, String sql, int millis) {
    shop.record(routes(shop, sql), Cost.of(ofMillis(millis)), null);
  }

  private static List<ServedRoute> routes(Shop shop, String sql) {
    try (RoutedStatement reading = shop.read(sql, Materializations.ALLOWED)) {
      return reading.routes();
    }
  }

  private static Balance view(Shop shop) {
    return shop.materializer.history().usage().views().get(0).balance();
  }

  private static Balance summary(Shop shop) {
    return shop.materializer.history().usage().balance(new MaterializationKey("shop", "summary"));
  }

  private static long bytesThatQueriesRead(Shop shop) {
    String table = shop.ask(SOLD).routes().get(0).route().candidate().qualifiedTable();
    try (Session session = shop.session()) {
      return session.createTable("copy", "SELECT * FROM " + table).bytes();
    }
  }
}
