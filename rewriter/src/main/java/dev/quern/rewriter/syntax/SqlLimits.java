package dev.quern.rewriter.syntax;

/** How deeply a statement may nest, and how long its IN lists may be. */
public record SqlLimits(int nesting, int inList) {
  /** This nests deeper than any tool writes, and stays far from the end of a thread's stack. */
  public static final SqlLimits DEFAULT = new SqlLimits(100, 100_000);
}
