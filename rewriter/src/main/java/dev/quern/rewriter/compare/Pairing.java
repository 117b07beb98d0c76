package dev.quern.rewriter.compare;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;

/**
 * A column of a table, and the column of a query that should equal it.
 *
 * @param isKey whether it identifies a row, as a dimension does
 */
public record Pairing(Column inTable, Column inQuery, boolean isKey) {
  /** A numeric of no stated size may hold a quotient, of which about so many places are sure. */
  private static final int UNSIZED_PLACES = 9;

  /** The places to which the table may have rounded. */
  public int places() {
    return inTable.type().isUnsized() ? UNSIZED_PLACES : inTable.type().scale();
  }

  /** Whether the table's type has fewer places than the query's values may have. */
  public boolean mayRound() {
    DataType exact = inQuery.type();
    return !isKey
        && inTable.type().isExactNumber()
        && (exact.is(DataType.Kind.DOUBLE) || (exact.isExactNumber() && exact.scale() > places()));
  }

  /** Engines give an average or a ratio of decimals as a decimal, where Quern gives a double. */
  public boolean roundsByNature() {
    return inTable.type().isUnsized()
        || (mayRound() && inQuery.type().is(DataType.Kind.DOUBLE) && inTable.type().scale() > 0);
  }
}
