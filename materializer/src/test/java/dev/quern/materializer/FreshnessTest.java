package dev.quern.materializer;

import static dev.quern.materializer.Shop.BY_REGION;
import static dev.quern.materializer.Shop.CUSTOMERS;
import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static dev.quern.materializer.Shop.VIEW;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.quern.materializer.Shop.Answer;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.RoutingOptions.Materializations;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Work;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreshnessTest {
  private static final String TEN_SECONDS = "refresh: manual\nmax_staleness: 10s\n";
  private static final String RELAXED = DECLARED + "  mode: relaxed\n";

  @TempDir Path dir;

  @Test
  void reusesACheckUntilTheBoundCountedFromItsStart() {
    try (var shop = new Shop(dir, TEN_SECONDS, VIEW)) {
      Instant began = shop.clock.instant();
      shop.warehouse.afterNext("pin", () -> shop.clock.advance(ofSeconds(4)));
      Answer first = shop.ask(SOLD);
      shop.writeOrders("second", 100, 7);

      shop.clock.advance(ofSeconds(5));
      Answer reused = shop.ask(SOLD);
      assertThat(reused.value()).isEqualTo(100L);
      assertThat(reused.asOf()).isEqualTo(began);
      assertThat(reused.versions()).isEqualTo(first.versions());

      shop.clock.advance(ofSeconds(1));
      Answer checked = shop.ask(SOLD);
      assertThat(checked.value()).isEqualTo(107L);
      assertThat(checked.versions()).isNotEqualTo(first.versions());
      assertThat(shop.warehouse.calls("pin")).isEqualTo(2);
    }
  }

  @Test
  void aClockSetBackDoesNotProlongACheck() {
    try (var shop = new Shop(dir, TEN_SECONDS, VIEW)) {
      shop.ask(SOLD);
      shop.writeOrders("second", 100, 7);
      shop.clock.advance(ofHours(-1));
      assertThat(shop.ask(SOLD).value()).isEqualTo(107L);
    }
  }

  @Test
  void servesAnOvertakenRollupOnlyWithinTheBoundAndNeverBesideNewerRows() {
    try (var shop = new Shop(dir, TEN_SECONDS, DECLARED)) {
      shop.write("views/live.yaml", VIEW + "max_staleness: 0s\n");
      shop.reload();
      shop.refresh();
      Instant built = shop.clock.instant();
      shop.writeOrders("second", 100, 7);
      shop.clock.advance(ofSeconds(9));
      assertThat(shop.ask("SELECT MEASURE(sold) FROM live").value()).isEqualTo(107L);

      Answer alone = shop.ask(SOLD);
      assertThat(alone.value()).isEqualTo(100L);
      assertThat(alone.asOf()).isEqualTo(built);
      assertThat(shop.ask(SOLD + " UNION ALL " + SOLD + " WHERE order_id >= 0").rows())
          .containsExactly(List.of(107L), List.of(107L));

      shop.clock.advance(ofSeconds(1));
      assertThat(shop.ask(SOLD).value()).isEqualTo(107L);
    }
  }

  @Test
  void aChangeToATableThatTheQueryDoesNotNeedLeavesTheRollupUsable() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      shop.write("data/customers.csv", CUSTOMERS.replace("east", "west"));
      shop.clock.advance(ofHours(1));
      shop.assertRoutedAndRight(SOLD);
      assertThat(shop.ask(SOLD).asOf()).isEqualTo(shop.clock.instant());
      assertThat(shop.ask(BY_REGION).rejections()).containsExactly(RejectionCode.STALE);
    }
  }

  @Test
  void relaxedServesTheLastRefreshWithoutChecking() {
    try (var shop = new Shop(dir, MANUAL, RELAXED)) {
      shop.refresh();
      Instant built = shop.clock.instant();
      shop.writeOrders("second", 100, 7);
      shop.clock.advance(ofDays(2));
      long pins = shop.warehouse.calls("pin");

      Answer answer = shop.ask(SOLD);
      assertThat(answer.value()).isEqualTo(100L);
      assertThat(answer.asOf()).isEqualTo(built);
      assertThat(shop.warehouse.calls("pin")).isEqualTo(pins);
    }
  }

  @Test
  void aFileRewrittenSinceTheLastCheckMeansReadAgain() {
    try (var shop = new Shop(dir, TEN_SECONDS, VIEW)) {
      shop.ask(SOLD);
      shop.writeOrders("first", 0, 40);
      assertReadAgain(shop);
      assertThat(shop.ask(SOLD).value()).isEqualTo(40L);
    }
  }

  @Test
  void noRowOfARewrittenFileIsGivenOutBeforeThatShows() {
    try (var shop = new Shop(dir, TEN_SECONDS, VIEW)) {
      shop.ask(SOLD);
      shop.writeOrders("first", 0, 40);
      try (RoutedStatement reading = shop.read(SOLD, Materializations.ALLOWED);
          Session session = shop.warehouse.open(new Work(Work.Purpose.QUERY, "shop", "tester"))) {
        assertThatThrownBy(() -> reading.run(session, rows -> fail("it gave out rows")))
            .hasFieldOrPropertyWithValue("code", ErrorCode.SOURCE_CHANGED);
      }
    }
  }

  @Test
  void aSourceWhoseColumnsChangedIsCompiledAgainBeforeItIsRead() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      shop.write(
          "data/orders/first.csv",
          "id,ordered_on,customer_id,channel,amount,note\n1,2024-01-01,1,web,0.125,new\n");
      assertReadAgain(shop);
      assertThat(shop.ask("SELECT MEASURE(total) FROM shop").value()).hasToString("0.125");
      assertThat(shop.refresh().strategy()).isEqualTo(RefreshStrategy.FULL);
      shop.assertRoutedAndRight(BY_REGION);
    }
  }

  static void assertReadAgain(Shop shop) {
    assertThatThrownBy(() -> shop.ask(SOLD))
        .isInstanceOfSatisfying(
            QuernException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.SOURCE_CHANGED));
  }
}
