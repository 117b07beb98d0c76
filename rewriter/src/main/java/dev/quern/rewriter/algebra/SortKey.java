package dev.quern.rewriter.algebra;

public record SortKey(Expr value, Direction direction) {
  public static SortKey ascending(Expr value) {
    return new SortKey(value, new Direction(false, false));
  }

  public record Direction(boolean descending, boolean nullsFirst) {}
}
