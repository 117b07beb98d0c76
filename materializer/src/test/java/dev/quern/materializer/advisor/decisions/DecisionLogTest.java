package dev.quern.materializer.advisor.decisions;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.decisions.Decision.Action;
import dev.quern.state.StateDatabase;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecisionLogTest {
  @TempDir Path dir;

  @Test
  void logsAFlagAgainOnlyAfterItWasWithdrawn() {
    try (StateDatabase state = StateDatabase.open(dir)) {
      DecisionLog log = log(state);
      assertThat(log.addRound(flagging(advice("unused for 7 days")))).isTrue();
      assertThat(log.addRound(flagging(advice("unused for 8 days")))).isFalse();
      assertThat(log.addRound(AdvisorReport.EMPTY)).isTrue();
      assertThat(log.addRound(flagging(advice("covered")))).isTrue();

      assertThat(log.latest(9))
          .extracting(Decision::advice)
          .containsExactly(advice("covered"), advice("unused for 7 days"));
    }
  }

  @Test
  void forgetsTheOldestEntries() {
    try (StateDatabase state = StateDatabase.open(dir)) {
      DecisionLog log = log(state);
      for (int entry = 1; entry <= 10_002; entry++) {
        log.add(Action.PINNED, advice("entry " + entry));
      }

      List<Decision> kept = log.latest(20_000);
      assertThat(kept.size()).isEqualTo(10_000);
      assertThat(kept.get(9_999).advice().reason()).isEqualTo("entry 3");
    }
  }

  private static DecisionLog log(StateDatabase state) {
    return new DecisionLog(state, () -> UsageReport.of(Map.of()), Clock.systemUTC());
  }

  private static AdvisorReport flagging(Advice advice) {
    return new AdvisorReport(List.of(), List.of(), List.of(), List.of(advice));
  }

  private static Advice advice(String reason) {
    var forecast = new Forecast(5, 2, ofSeconds(9), ofSeconds(3), ofSeconds(1));
    return new Advice(
        "Summary", "Shop", List.of("a, b", "100%"), List.of(), 3, 40, reason, forecast, "", null);
  }
}
