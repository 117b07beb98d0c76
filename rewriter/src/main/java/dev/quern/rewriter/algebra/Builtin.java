package dev.quern.rewriter.algebra;

import org.jspecify.annotations.Nullable;

/** The operators that the rewriter reasons about. Their names are stored with rollups. */
public enum Builtin implements Operator {
  AND,
  OR,
  NOT,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  NOT_DISTINCT,
  IS_NULL,
  /** A value, then the list to look in. */
  IN,
  /** Pairs of condition and result, then the result when none holds. */
  CASE,
  COALESCE,
  CAST,
  /** From text or a number, and NULL if that fails. Only text with an offset makes an instant. */
  TRY_CAST,
  /** The number of distinct values that a sketch estimates, and zero for NULL. */
  SKETCH_COUNT,
  ADD,
  SUBTRACT,
  /** A product of decimals is rounded to the places of its type. */
  MULTIPLY,
  /** Of doubles, or of decimals and rounded. Like the next two, NULL when the divisor is zero. */
  DIVIDE,
  /** Of integers, towards zero. */
  QUOTIENT,
  /** With the sign of the dividend. */
  REMAINDER,
  /** To a constant number of places, halves away from zero. A double counts as it is spelt. */
  ROUND,
  /** NULL if any part is. */
  CONCAT,
  /** Text, pattern and escape character. */
  LIKE,
  /** Keeps the type, and stops at the end of a shorter month. */
  ADD_MONTHS,
  ADD_DAYS,
  ADD_MICROS,
  /** From the first date to the second. */
  DAYS_BETWEEN,
  MICROS_BETWEEN,
  /** The date of 1 January in a year. */
  YEAR_START,
  /** What the clock shows at an instant in a constant zone. */
  TO_LOCAL,
  /** The instant at which the clock shows a time in a constant zone. */
  FROM_LOCAL,
  /** Months, days and microseconds. Date arithmetic takes it apart, so no engine sees one. */
  INTERVAL,
  /** The start of the statement, which a definition does not know yet. */
  NOW;

  /** The comparison that holds with its sides swapped, or null if this is no comparison. */
  public @Nullable Builtin mirrored() {
    return switch (this) {
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> this;
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> null;
    };
  }
}
