package dev.quern.server.query;

import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;

/** Hears how each statement ended, on the thread that ran it. */
public interface QueryListener {
  void answered(QueryRecord query);

  void failed(ErrorCode code);

  /** For a listener that needs more than the code. */
  default void failed(ErrorCode code, QueryRecord query) {
    failed(code);
  }
}
