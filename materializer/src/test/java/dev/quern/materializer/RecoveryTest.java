package dev.quern.materializer;

import static dev.quern.materializer.Shop.BY_REGION;
import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static dev.quern.materializer.Shop.VIEW;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.history.HistoryEntry;
import dev.quern.materializer.MaterializationStatus.State;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.warehouse.Session;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryTest {
  @TempDir Path dir;

  @Test
  void aRestartKeepsRollupsTheirCheckpointsAndTheHistory() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      shop.ask(SOLD);
      shop.restart();
      assertThat(shop.status().hits()).isEqualTo(1);
      assertThat(shop.materializer.history().latest(5))
          .extracting(HistoryEntry::sql)
          .containsExactly(SOLD);
      shop.assertRoutedAndRight(BY_REGION);
      shop.writeOrders("second", 100, 7);
      assertThat(shop.refresh().strategy()).isEqualTo(RefreshStrategy.DELTA);
    }
  }

  @Test
  void aStopLetsARequestedRefreshRecordItsEnd() throws Exception {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      MaterializerServices stopping = shop.materializer;
      Thread stop = new Thread(stopping::close);
      shop.warehouse.afterNext(
          "createTable",
          () -> {
            stop.start();
            while (stop.isAlive() && stop.getState() != Thread.State.TIMED_WAITING) {
              Thread.onSpinWait();
            }
          });
      RefreshRun run = shop.refresh();
      stop.join();
      assertThatThrownBy(shop::refresh).hasMessage("the server is shutting down");
      shop.restart();
      assertThat(shop.materializer.refresh().latestRuns(5))
          .extracting(RefreshRun::startedAt)
          .containsExactly(run.startedAt());
    }
  }

  @Test
  void sweepsItsOwnOrphansAndNobodyElses() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      Set<String> kept = new HashSet<>(shop.storedTables());
      String published = kept.iterator().next();
      kept.add("qother_1");
      try (Session session = shop.session()) {
        session.createTable(published + "0", "SELECT 1 AS one");
        session.createTable("qother_1", "SELECT 1 AS one");
      }
      shop.restart();
      assertThat(shop.storedTables()).isEqualTo(kept);
    }
  }

  @Test
  void aLostTableIsNeverServedAndIsRebuilt() {
    try (var shop = new Shop(dir, "max_staleness: 0s\n", DECLARED)) {
      shop.refresh();
      shop.dropStoredTables();
      FreshnessTest.assertReadAgain(shop);
      assertThat(shop.ask(SOLD).value()).isEqualTo(100L);
      shop.materializer.background().refreshWhatIsDue();
      shop.assertRoutedAndRight(SOLD);

      shop.dropStoredTables();
      assertThat(shop.refresh().reason()).contains("what is stored failed");

      shop.dropStoredTables();
      shop.restart();
      assertThat(shop.status().state()).isEqualTo(State.NOT_BUILT);
    }
  }

  @Test
  void aRenamedMeasureKeepsItsRollupAndAChangedOneLosesIt() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      shop.define(DECLARED.replace("total", "takings"));
      shop.assertRoutedAndRight(BY_REGION.replace("total", "takings"));

      shop.define(DECLARED.replace("SUM(amount)", "SUM(amount * 2)"));
      assertThat(shop.ask(BY_REGION).rejections()).containsExactly(RejectionCode.NOT_BUILT);

      shop.refresh();
      shop.define(VIEW);
      shop.materializer.background().refreshWhatIsDue();
      assertThat(shop.storedTables()).isEmpty();
    }
  }

  @Test
  void aViewThatIsBrokenAtStartKeepsItsRollupForAWhile() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      shop.refresh();
      shop.write("views/shop.yaml", "source: [");
      shop.restart();
      shop.materializer.background().refreshWhatIsDue();
      assertThat(shop.materializer.statuses().all()).isEmpty();
      shop.define(DECLARED);
      shop.assertRoutedAndRight(BY_REGION);

      shop.define("source: [");
      shop.clock.advance(ofDays(8));
      shop.materializer.background().refreshWhatIsDue();
      assertThat(shop.storedTables()).isEmpty();
    }
  }
}
