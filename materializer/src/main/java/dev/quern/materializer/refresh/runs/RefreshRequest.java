package dev.quern.materializer.refresh.runs;

/** How the caller wants a refresh done. */
public enum RefreshRequest {
  /** In whatever way is cheapest. */
  AUTO,
  /** Incrementally wherever that is correct. */
  INCREMENTAL,
  /** By rebuilding, even if nothing has changed. */
  FULL
}
