package dev.quern.server.query;

import org.jspecify.annotations.Nullable;

/** Takes an answer as it is read. The rows count only once the query has returned normally. */
public interface RowSink {
  /**
   * Begins a result. It is called again if a source moved under the query, which voids the rows
   * given so far. A sink that has already passed some on must throw.
   */
  void start(ResultHeader header);

  /** The array is shared with the result cache and must not be changed. */
  void accept(@Nullable Object[] row);
}
