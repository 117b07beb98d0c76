package dev.quern.materializer.refresh.runs;

import java.time.Duration;

/** What a strategy was expected to take. */
public record StrategyEstimate(RefreshStrategy strategy, Duration duration) {}
