package dev.quern.rewriter.algebra;

public record WindowFrame(Unit unit, Bound start, Bound end) {
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** One end of a frame; the distance counts only if it is bounded. */
  public record Bound(Side side, long distance) {}

  /** The kinds of bound, in frame order. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }
}
