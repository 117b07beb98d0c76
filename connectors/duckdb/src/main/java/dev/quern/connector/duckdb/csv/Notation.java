package dev.quern.connector.duckdb.csv;

import org.jspecify.annotations.Nullable;

/** One way of writing numbers, dates or booleans. */
interface Notation {
  /** Returns the value as the engine reads it, or null if it is not written in this notation. */
  @Nullable String standardize(String value);
}
