package dev.quern.materializer.config;

import java.time.Duration;

/** How freely the advisor may build rollups. */
public record AdvisorConfig(
    Mode mode, Duration interval, int minQueries, Budget budget, Duration dailyCompute) {
  public static final AdvisorConfig DEFAULT =
      new AdvisorConfig(
          Mode.AUTO, Duration.ofMinutes(1), 3, new Budget.Share(0.10), Duration.ofHours(1));

  /** Whether the advisor builds, only recommends, or does nothing. */
  public enum Mode {
    AUTO,
    RECOMMEND,
    OFF
  }
}
