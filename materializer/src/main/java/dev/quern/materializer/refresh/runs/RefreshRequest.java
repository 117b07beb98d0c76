package dev.quern.materializer.refresh.runs;

/** How the caller wants a refresh done. */
public enum RefreshRequest {
  /** Uses whichever strategy is cheapest. */
  AUTO,
  /** Refreshes incrementally wherever that is correct. */
  INCREMENTAL,
  /** Rebuilds, even if nothing has changed. */
  FULL
}
