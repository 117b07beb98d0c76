package dev.quern.warehouse;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says how a table differs from an earlier checkpoint, as exactly as its feed can tell. */
public sealed interface Change {
  /**
   * Some rows, as a FROM item like {@link Snapshot#relation()}. For a table that is stored in
   * parts, it is like {@link Snapshot#relationByPart()}.
   *
   * @param rows exact if it is zero, and otherwise possibly an estimate
   */
  record Slice(String relation, long rows) {}

  /** The contents are the same. */
  record None() implements Change {}

  /**
   * Rows were only added.
   *
   * @param before the table as it was, in the form of a slice, where that can be read more cheaply
   *     than by subtracting
   */
  record Appended(Slice added, @Nullable String before, String description) implements Change {}

  /**
   * The table is what it was, less {@code removed}, plus {@code added}. Both may hold rows that did
   * not change, but all removed rows were in the table, and all added rows are.
   */
  record Edited(Slice added, Slice removed, @Nullable String before, String description)
      implements Change {}

  /** Whole parts were removed, and their rows can no longer be read. Others may have been added. */
  record Replaced(Slice added, Set<Long> lostParts, String description) implements Change {}

  /** The source keeps no record of its changes; {@code reason} says how to get one. */
  record Untracked(String reason) implements Change {}

  /** The record of changes has a gap, and {@code reason} says what caused it. */
  record Unknown(String reason) implements Change {}
}
