package dev.quern.model.view;

import org.jspecify.annotations.Nullable;

/** One entry of a measure's {@code window}. */
public record WindowDefinition(
    Snippet order, Snippet range, @Nullable SemiAdditive semiAdditive, @Nullable Snippet offset) {

  /** Whether a group that spans several values of the order takes the first or the last. */
  public enum SemiAdditive {
    FIRST,
    LAST
  }
}
