package dev.quern.model.table;

import java.util.List;

/** A column of a table or of a result. */
public record Column(String name, DataType type) {
  /** Returns whether the lists are equal even in their text origins, which equality ignores. */
  public static boolean areAlike(List<Column> some, List<Column> others) {
    return some.equals(others) && origins(some).equals(origins(others));
  }

  private static List<TextOrigin> origins(List<Column> columns) {
    return columns.stream().map(column -> column.type().origin()).toList();
  }
}
