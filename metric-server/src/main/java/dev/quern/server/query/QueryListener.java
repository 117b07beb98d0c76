package dev.quern.server.query;

import dev.quern.history.QueryRecord;

/** Hears how each statement ended, on the thread that ran it. */
public interface QueryListener {
  void ended(QueryRecord query);
}
