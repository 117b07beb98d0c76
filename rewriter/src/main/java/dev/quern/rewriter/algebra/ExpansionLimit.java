package dev.quern.rewriter.algebra;

import dev.quern.model.error.Interruption;

/**
 * Counts the parts of a statement as they are expanded, and fails at a limit or when the thread is
 * interrupted. Whatever is written once and used twice can double the size at every step.
 */
public final class ExpansionLimit {
  /** Exceeds the terms of any statement of the default maximum length that repeats nothing. */
  static final int MAX_TERMS = 500_000;

  private final int max;
  private final String parts;
  private int count;

  public ExpansionLimit(int max, String parts) {
    this.max = max;
    this.parts = parts;
  }

  public static ExpansionLimit ofTerms() {
    return new ExpansionLimit(2 * MAX_TERMS, "terms");
  }

  public void add() {
    Interruption.check();
    if (++count > max) {
      throw QueryErrors.limitExceeded(
          "The query expands to more than %d %s; a WITH query or an alias counts at each use"
              .formatted(max, parts));
    }
  }
}
