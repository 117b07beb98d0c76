package dev.quern.rewriter.routing;

/** Where a statement runs. The names are part of the API. */
public enum Tier {
  /** The statement runs on copies of materializations in the server's memory. */
  LOCAL,
  WAREHOUSE
}
