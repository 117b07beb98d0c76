package dev.quern.rewriter.algebra;

/**
 * The aggregates from which all measures are composed, and the functions that need a window. The
 * names are stored with rollups.
 */
public enum AggregateFunction {
  /** Of the rows in which no argument is NULL. */
  COUNT,
  SUM,
  MIN,
  MAX,
  /** The population variance, which merges without the cancellation of a sum of squares. */
  VARIANCE,
  /** The population covariance of two numbers that are NULL in the same rows. */
  COVARIANCE,
  /** Of a double at a constant fraction, interpolated. */
  PERCENTILE,
  /** The least number that a constant fraction of the values does not exceed. */
  DISCRETE_PERCENTILE,
  /** The most frequent value, and of several the least. */
  MODE,
  /**
   * Text joined by a constant. Then come sort keys, each with whether it descends and whether NULLs
   * are first.
   */
  JOINED,
  /** The value, NULL or not, in a row with the least key. Rows without a key do not count. */
  MIN_BY,
  MAX_BY,
  /** A HyperLogLog sketch of the values, as text. Only Trino has this and the next. */
  SKETCH,
  SKETCH_UNION,
  /** A number that differs, all but certainly, if the bag of argument rows does. */
  CHECKSUM,
  ROW_NUMBER,
  RANK,
  DENSE_RANK,
  PERCENT_RANK,
  CUME_DIST,
  NTILE,
  LAG,
  LEAD,
  FIRST_VALUE,
  LAST_VALUE,
  NTH_VALUE;

  public boolean needsWindow() {
    return compareTo(ROW_NUMBER) >= 0;
  }

  /** Whether the same rows always give the same value, but for the rounding of doubles. */
  public boolean hasOneAnswer() {
    return compareTo(JOINED) <= 0;
  }

  /** Whether a row whose first argument is NULL counts as if it were not there. */
  public boolean skipsNulls() {
    return compareTo(MODE) <= 0;
  }

  /** Whether a value that occurs twice counts as if it occurred once. */
  public boolean ignoresRepeats() {
    return switch (this) {
      case MIN, MAX, MIN_BY, MAX_BY, SKETCH, SKETCH_UNION -> true;
      default -> false;
    };
  }

  /** Whether it takes all of a group's values to compute, not just the results for its parts. */
  public boolean needsAllValues() {
    return this == PERCENTILE || this == DISCRETE_PERCENTILE || this == MODE || this == JOINED;
  }
}
