package dev.quern.materializer;

import static dev.quern.materializer.Shop.BY_REGION;
import static dev.quern.materializer.Shop.CUSTOMERS;
import static dev.quern.materializer.Shop.DECLARED;
import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.SOLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.quern.materializer.MaterializationStatus.State;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.model.error.ErrorCode;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulingTest {
  private static final String AUTO = "max_staleness: 10s\n";

  @TempDir Path dir;

  @Test
  void buildsAtStartAndFollowsChangesUnlessPaused() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      assertThat(runsAfter(shop, 0)).containsExactly(RefreshStrategy.FULL);
      assertThat(runsAfter(shop, 5)).isEmpty();

      shop.writeOrders("second", 100, 7);
      shop.materializer.background().pause();
      assertThat(runsAfter(shop, 5)).isEmpty();
      shop.materializer.background().resume();
      assertThat(runsAfter(shop, 0)).isEmpty();
      assertThat(runsAfter(shop, 1)).containsExactly(RefreshStrategy.DELTA);
      shop.assertRoutedAndRight(BY_REGION);
    }
  }

  @Test
  void manualWaitsForARequest() {
    try (var shop = new Shop(dir, MANUAL, DECLARED)) {
      assertThat(runsAfter(shop, 60)).isEmpty();
      assertThat(shop.warehouse.calls("pin")).isZero();
    }
  }

  @Test
  void anIdleViewIsNotPolledUntilItIsQueried() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      runsAfter(shop, 0);
      shop.writeOrders("second", 100, 7);
      long pins = shop.warehouse.calls("pin");
      assertThat(runsAfter(shop, 3600)).isEmpty();
      shop.materializer.statuses().all();
      assertThat(shop.warehouse.calls("pin")).isEqualTo(pins);

      assertThat(shop.ask(SOLD).value()).isEqualTo(107L);
      assertThat(runsAfter(shop, 0)).isEmpty();
      assertThat(runsAfter(shop, 1)).containsExactly(RefreshStrategy.DELTA);
    }
  }

  @Test
  void aScheduleTakesThePlaceOfChanges() {
    try (var shop = new Shop(dir, AUTO, DECLARED + "  schedule: every 1 hour\n")) {
      runsAfter(shop, 0);
      shop.writeOrders("second", 100, 7);
      assertThat(runsAfter(shop, 60)).isEmpty();
      assertThat(runsAfter(shop, 3540)).containsExactly(RefreshStrategy.DELTA);
      assertThat(runsAfter(shop, 60)).isEmpty();
      assertThat(runsAfter(shop, 3540)).containsExactly(RefreshStrategy.NONE);
    }
  }

  @Test
  void waitsLongerAfterEachFailure() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      shop.write("data/customers.csv", CUSTOMERS + "3,west\n");
      assertThat(runsAfter(shop, 0)).hasSize(1);
      assertThat(runsAfter(shop, 4)).isEmpty();
      assertThat(runsAfter(shop, 1)).hasSize(1);
      assertThat(runsAfter(shop, 9)).isEmpty();
      assertThat(shop.status().failure()).contains("customer");

      shop.write("data/customers.csv", CUSTOMERS);
      assertThat(runsAfter(shop, 1)).hasSize(1);
      assertThat(shop.status().state()).isEqualTo(State.FRESH);
    }
  }

  @Test
  void aLoadOfSeveralTablesIsOneRefresh() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      runsAfter(shop, 0);
      shop.writeOrders("second", 100, 7);
      assertThat(runsAfter(shop, 5)).isEmpty();
      shop.write("data/customers.csv", CUSTOMERS.replace("east", "west"));
      assertThat(runsAfter(shop, 1)).isEmpty();
      assertThat(runsAfter(shop, 1)).hasSize(1);
      assertThat(runsAfter(shop, 60)).isEmpty();
    }
  }

  @Test
  void constantWritesDelayARefreshByFiveSeconds() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      runsAfter(shop, 0);
      shop.clock.advance(ofSeconds(5));
      for (int second = 0; second <= 5; second++) {
        shop.writeOrders("more" + second, 100 + second, 1);
        assertThat(runsAfter(shop, 1)).hasSize(second == 5 ? 1 : 0);
      }
    }
  }

  @Test
  void aCoarseRollupWaitsForTheFineOneDeclaredAfterIt() {
    String fine =
        "    - {name: fine, dimensions: [day, channel, region], measures: [total, largest]}\n";
    try (var shop = new Shop(dir, AUTO, DECLARED + fine)) {
      assertThat(runsAfter(shop, 0)).hasSize(2);
      assertThat(shop.materializer.refresh().latestRuns(1).get(0).reason())
          .contains("computed from 'fine'");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void independentRollupsRunSideBySideUpToTheLimit(int limit) {
    String other = "    - {name: daily, dimensions: [day], measures: [total]}\n";
    String config = AUTO + "max_concurrent_refreshes: " + limit + "\n";
    try (var shop = new Shop(dir, config, DECLARED + other)) {
      var started = new CountDownLatch(limit);
      Set<Thread> workers = ConcurrentHashMap.newKeySet();
      shop.warehouse.afterEach(
          "createTable",
          () -> {
            workers.add(Thread.currentThread());
            started.countDown();
            assertThatCode(() -> assertThat(started.await(1, TimeUnit.MINUTES)).isTrue())
                .doesNotThrowAnyException();
          });
      assertThat(runsAfter(shop, 0)).hasSize(2);
      assertThat(workers).hasSize(limit);
    }
  }

  @Test
  void aPauseCancelsBackgroundRunsAndOutlivesARestartButSparesRequests() {
    try (var shop = new Shop(dir, AUTO, DECLARED)) {
      shop.warehouse.afterNext("createTable", shop.materializer.background()::pause);
      runsAfter(shop, 0);
      assertThat(shop.materializer.refresh().latestRuns(1).get(0).failure())
          .extracting(RefreshRun.Failure::code)
          .isEqualTo(ErrorCode.CANCELLED);
      assertThat(shop.status().failure()).isNull();
      assertThat(shop.storedTables()).isEmpty();

      shop.restart();
      assertThat(runsAfter(shop, 600)).isEmpty();
      shop.warehouse.afterNext("createTable", shop.materializer.background()::pause);
      assertThat(shop.refresh().failure()).isNull();
      shop.materializer.background().resume();
      shop.restart();
      assertThat(shop.materializer.background().isPaused()).isFalse();
    }
  }

  private static List<RefreshStrategy> runsAfter(Shop shop, int seconds) {
    int before = shop.materializer.refresh().latestRuns(100).size();
    shop.clock.advance(ofSeconds(seconds));
    shop.materializer.background().refreshWhatIsDue();
    List<RefreshRun> runs = shop.materializer.refresh().latestRuns(100);
    return runs.stream().limit(runs.size() - before).map(RefreshRun::strategy).toList();
  }
}
