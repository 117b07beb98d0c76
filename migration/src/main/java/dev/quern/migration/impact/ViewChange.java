package dev.quern.migration.impact;

import org.jspecify.annotations.Nullable;

/**
 * One difference between a served view and its edited version.
 *
 * @param column the dimension or measure that it concerns; null for the whole view
 */
public record ViewChange(String view, @Nullable String column, Kind kind, String detail) {
  /** What it does to those who query the view. */
  public enum Kind {
    ADDED,
    REMOVED,
    /** The same query may give other values. */
    MEANING,
    /** Someone may see more, or less. */
    POLICY,
    FRESHNESS,
    PUBLISHING
  }
}
