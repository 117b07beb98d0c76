package dev.quern.server.query;

import static java.util.Objects.requireNonNullElse;

import dev.quern.server.config.Limits;

/**
 * Limits how much a statement may ask for. Sizes are estimates of heap use.
 *
 * @param resultBytes of an answer that is held whole; streamed ones have no limit
 */
public record QueryLimits(int sqlLength, long resultBytes, long cacheBytes) {
  /** Returns limits that fit a heap of the given size. */
  public static QueryLimits forHeap(long heapBytes) {
    long share = Math.min(256L << 20, heapBytes / 8);
    return new QueryLimits(1_000_000, share, share);
  }

  /** Returns these limits, overridden by those that the project states. */
  public QueryLimits under(Limits.Heap stated) {
    return new QueryLimits(
        requireNonNullElse(stated.sqlLength(), sqlLength),
        requireNonNullElse(stated.resultBytes(), resultBytes),
        requireNonNullElse(stated.cacheBytes(), cacheBytes));
  }
}
