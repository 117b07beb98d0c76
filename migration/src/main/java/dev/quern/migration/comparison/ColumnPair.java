package dev.quern.migration.comparison;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;

/**
 * A column of a table, and the column of a query that should equal it.
 *
 * @param isKey whether it identifies a row, as a dimension does
 */
record ColumnPair(Column inTable, Column inQuery, boolean isKey) {
  /**
   * A decimal of no stated size may hold a quotient, of which about so many places are reliable.
   */
  private static final int UNSIZED_PLACES = 9;

  /** A decimal with so many places is a quotient, whose last digits differ between engines. */
  private static final int QUOTIENT_PLACES = 19;

  /** Returns the type in which the query's values are compared, which is double for a quotient. */
  DataType compared() {
    DataType type = inQuery.type();
    return !type.isUnsized() && type.scale() >= QUOTIENT_PLACES ? DataType.DOUBLE : type;
  }

  /** Returns the number of places to which the table may have rounded. */
  int places() {
    return inTable.type().isUnsized() ? UNSIZED_PLACES : inTable.type().scale();
  }

  /** Returns whether the table's type has fewer places than the query's values may have. */
  boolean mayRound() {
    DataType exact = compared();
    return !isKey
        && inTable.type().isExactNumber()
        && (exact.is(DataType.Kind.DOUBLE) || (exact.isExactNumber() && exact.scale() > places()));
  }

  /** Returns whether rounding is unavoidable, as it is when an average or a ratio is stored. */
  boolean mustRound() {
    return inTable.type().isUnsized()
        || (mayRound() && compared().is(DataType.Kind.DOUBLE) && inTable.type().scale() > 0);
  }
}
