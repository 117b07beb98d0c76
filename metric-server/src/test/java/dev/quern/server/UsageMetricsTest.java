package dev.quern.server;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.history.usage.Balance;
import dev.quern.history.usage.Tally;
import dev.quern.history.usage.UsageAccount;
import dev.quern.server.metrics.UsageMetrics;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsageMetricsTest {
  @Test
  void seriesFollowTheTotalsAndEndWithTheirAccount() {
    var registry = new SimpleMeterRegistry();
    Map<UsageAccount, Balance> totals = new HashMap<>();
    var metrics = new UsageMetrics(registry, () -> Map.copyOf(totals));
    UsageAccount daily = UsageAccount.ofMaterialization("shop", "daily");

    for (int seconds = 1; seconds <= 2; seconds++) {
      totals.put(
          daily, new Balance(Map.of(Purpose.REFRESH, Tally.of(Cost.of(ofSeconds(seconds)))), 0));
      metrics.update();
    }
    assertThat(registry.getMeters()).hasSize(2);
    assertThat(
            registry
                .get("quern.usage.materialization.engine.seconds")
                .tags("materialization", "daily", "purpose", "refresh")
                .functionCounter()
                .count())
        .isEqualTo(2);
    assertThat(registry.get("quern.usage.materialization.net.saving.seconds").gauge().value())
        .isEqualTo(-2);

    totals.clear();
    metrics.update();
    assertThat(registry.getMeters()).isEmpty();
  }
}
