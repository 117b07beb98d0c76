package dev.quern.connector.duckdb.csv;

import org.jspecify.annotations.Nullable;

/** One way of writing the values of one family of types. */
interface Notation {
  /** The value as the engine reads it, or null if it is not written this way. */
  @Nullable String standardize(String value);
}
