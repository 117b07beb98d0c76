package dev.quern.materializer.advisor.decisions;

import java.time.Duration;

/** What a rollup is expected to serve, save and cost. The times are the engine's. */
public record Forecast(
    long queriesServed,
    int shapesServed,
    Duration savingPerDay,
    Duration refreshPerDay,
    Duration buildTime) {
  public static final Forecast NONE =
      new Forecast(0, 0, Duration.ZERO, Duration.ZERO, Duration.ZERO);
}
