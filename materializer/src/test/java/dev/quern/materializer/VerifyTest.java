package dev.quern.materializer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.warehouse.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyTest {
  @TempDir Path dir;

  @Test
  void comparesOnlyWhatIsBuiltFromThePresentSources() {
    try (var shop = new Shop(dir, Shop.MANUAL, Shop.DECLARED)) {
      assertThat(verdict(shop).outcome()).isEqualTo(Verdict.Outcome.NOT_BUILT);
      shop.refresh();
      assertThat(verdict(shop))
          .isEqualTo(new Verdict("shop", "summary", Verdict.Outcome.EQUAL, 6, 0, List.of()));
      shop.writeOrders("second", 100, 7);
      assertThat(verdict(shop).outcome()).isEqualTo(Verdict.Outcome.STALE);
    }
  }

  @Test
  void namesTheGroupsThatDifferAndStopsServingThem() {
    try (var shop = new Shop(dir, Shop.MANUAL, Shop.DECLARED)) {
      shop.refresh();
      spoil(shop, "'east' IN (c0, c1)");

      Verdict verdict = verdict(shop);
      assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.DIFFERENT);
      assertThat(verdict.examples()).hasSize(2).allMatch(group -> group.contains("region = east"));
      assertThat(shop.ask(Shop.SOLD).isRouted()).isFalse();
      shop.refresh();
      shop.assertRoutedAndRight(Shop.BY_REGION);
    }
  }

  @Test
  void anAuditLeavesASoundRollupAndRebuildsASpoiltOneEvenUnderManualRefresh() {
    String daily = Shop.DECLARED.replace("[channel, region]", "[day, region]");
    try (var shop = new Shop(dir, Shop.MANUAL, daily)) {
      shop.refresh();
      idleFor(shop, 10);
      assertThat(shop.verdicts).extracting(Verdict::outcome).containsExactly(Verdict.Outcome.EQUAL);

      spoil(shop, "true");
      idleFor(shop, 9);
      assertThat(shop.verdicts).hasSize(1);
      idleFor(shop, 1);
      assertThat(shop.verdicts.get(1).differing()).as("3 of 5 days, in 3 regions").isEqualTo(9);
      assertThat(shop.materializer.refresh().latestRuns(9))
          .extracting(RefreshRun::strategy)
          .containsExactly(RefreshStrategy.FULL, RefreshStrategy.FULL);
      assertThat(verdict(shop).outcome()).isEqualTo(Verdict.Outcome.EQUAL);

      shop.writeOrders("second", 100, 7);
      idleFor(shop, 10);
      idleFor(shop, 10);
      assertThat(shop.materializer.refresh().latestRuns(9)).as("manual again").hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource({"DATE '2024-01-12' <> c0, 3", "false, 15"})
  void anAuditFindsPartitionsOfWhichNothingIsStored(String kept, long lostGroups) {
    String daily = Shop.DECLARED.replace("[channel, region]", "[day, region]");
    try (var shop = new Shop(dir, Shop.MANUAL, daily)) {
      shop.refresh();
      rewrite(shop, "SELECT * FROM %s WHERE " + kept);

      idleFor(shop, 10);

      assertThat(shop.verdicts).extracting(Verdict::differing).containsExactly(lostGroups);
      shop.assertRoutedAndRight(Shop.BY_REGION);
    }
  }

  private static void idleFor(Shop shop, int minutes) {
    shop.ask(Shop.SOLD);
    shop.clock.advance(Duration.ofMinutes(minutes));
    shop.materializer.background().refreshWhatIsDue();
  }

  private static void spoil(Shop shop, String where) {
    rewrite(shop, "SELECT * REPLACE (IF(" + where + ", c3 + 1, c3) AS c3) FROM %s");
  }

  private static void rewrite(Shop shop, String query) {
    String qualified = shop.ask(Shop.SOLD).routes().get(0).route().candidate().qualifiedTable();
    String table =
        shop.storedTables().stream().filter(qualified::contains).findFirst().orElseThrow();
    try (Session session = shop.session()) {
      session.createTable("spoilt", query.formatted(qualified));
      session.dropTable(table);
      session.createTable(table, "SELECT * FROM " + shop.warehouse.qualify("spoilt"));
    }
  }

  private static Verdict verdict(Shop shop) {
    return shop.materializer.refresh().verify("shop").get(0);
  }
}
