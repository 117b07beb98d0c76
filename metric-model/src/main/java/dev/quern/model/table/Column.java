package dev.quern.model.table;

import java.util.List;

/** A column of a table or of a result. */
public record Column(String name, DataType type) {
  /** Whether expressions over both compile alike, which takes equal origins too. */
  public static boolean areAlike(List<Column> some, List<Column> others) {
    return some.equals(others) && origins(some).equals(origins(others));
  }

  private static List<TextOrigin> origins(List<Column> columns) {
    return columns.stream().map(column -> column.type().origin()).toList();
  }
}
