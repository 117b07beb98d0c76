package dev.quern.rewriter.algebra;

/** One key of an ordering. */
public record SortKey(Expr value, Direction direction) {
  public static SortKey ascending(Expr value) {
    return new SortKey(value, new Direction(false, false));
  }

  /** Which way values run, and where NULLs go. */
  public record Direction(boolean descending, boolean nullsFirst) {}
}
