package dev.quern.materializer.refresh.runs;

/** How a materialization was brought up to date. */
public enum RefreshStrategy {
  NONE,
  DELTA,
  PARTITION,
  FULL
}
