package dev.quern.connector.duckdb.csv;

import dev.quern.model.table.DataType;
import org.jspecify.annotations.Nullable;

/** Records how well one notation reads one column of a file. */
final class NotationStats {
  final Notation notation;
  final CellTypes types = new CellTypes();
  private final @Nullable DataType declared;
  long fits;
  boolean rewrites;
  @Nullable CsvCell firstMisfit;

  NotationStats(Notation notation, @Nullable DataType declared) {
    this.notation = notation;
    this.declared = declared;
  }

  /** Notes a value and returns it as this notation reads it, or null if it cannot. */
  @Nullable String add(String value, long line) {
    String standard = notation.standardize(value);
    if (standard == null || (declared != null && !CellTypes.holds(declared, standard))) {
      if (firstMisfit == null) {
        firstMisfit = new CsvCell(line, value);
      }
      return null;
    }
    fits++;
    rewrites |= !standard.equals(value);
    types.add(standard);
    return standard;
  }
}
