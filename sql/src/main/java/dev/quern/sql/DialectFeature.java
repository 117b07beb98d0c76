package dev.quern.sql;

/**
 * A way in which SQL that was written for a warehouse may differ from PostgreSQL's dialect. Only
 * imported SQL is read with any of these; queries over views never are.
 */
public enum DialectFeature {
  /** {@code //} is the division that drops the remainder. */
  DOUBLE_SLASH_DIVISION,
  /** A statement may end with {@code ORDER BY ALL}. It is skipped, since a table keeps no order. */
  ORDER_BY_ALL,
  /** The 3 in {@code INTERVAL '90' DAY (3)} is skipped, since it only limits the digits. */
  INTERVAL_PRECISION,
  /** NULLs sort last in descending order too. */
  NULLS_SORT_LAST,
  /** {@code FLOAT} has 32 bits. */
  FLOAT_IS_REAL
}
