package dev.quern.migration.comparison;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;

/**
 * A column of a table, and the column of a query that should equal it.
 *
 * @param isKey whether it identifies a row, as a dimension does
 */
public record ColumnPair(Column inTable, Column inQuery, boolean isKey) {
  /** A numeric of no stated size may hold a quotient, of which about so many places are sure. */
  private static final int UNSIZED_PLACES = 9;

  /** A decimal with as many places is a quotient, whose last digits each engine has its own of. */
  private static final int QUOTIENT_PLACES = 19;

  /** The type in which the query's values are compared: a double, unless they are exact. */
  DataType compared() {
    DataType type = inQuery.type();
    return !type.isUnsized() && type.scale() >= QUOTIENT_PLACES ? DataType.DOUBLE : type;
  }

  /** The places to which the table may have rounded. */
  public int places() {
    return inTable.type().isUnsized() ? UNSIZED_PLACES : inTable.type().scale();
  }

  /** Whether the table's type has fewer places than the query's values may have. */
  public boolean mayRound() {
    DataType exact = compared();
    return !isKey
        && inTable.type().isExactNumber()
        && (exact.is(DataType.Kind.DOUBLE) || (exact.isExactNumber() && exact.scale() > places()));
  }

  /** Each engine keeps its own number of places of an average or a ratio. */
  public boolean roundsByNature() {
    return inTable.type().isUnsized()
        || (mayRound() && compared().is(DataType.Kind.DOUBLE) && inTable.type().scale() > 0);
  }
}
