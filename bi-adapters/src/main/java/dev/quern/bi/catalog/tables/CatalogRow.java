package dev.quern.bi.catalog.tables;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of a row by column. A column that is left out is {@linkplain SystemTable#blank blank}.
 */
public final class CatalogRow {
  private final Map<String, Object> values = new HashMap<>();

  private CatalogRow() {}

  static CatalogRow of(String column, @Nullable Object value) {
    return new CatalogRow().and(column, value);
  }

  /** Makes a row from a value for each column of the table, in order. */
  static CatalogRow inOrder(SystemTable relation, @Nullable Object... values) {
    var row = new CatalogRow();
    int index = 0;
    for (String column : relation.columns().keySet()) {
      row.and(column, values[index++]);
    }
    return row;
  }

  CatalogRow and(String column, @Nullable Object value) {
    if (value != null) {
      values.put(column, value);
    }
    return this;
  }

  public @Nullable Object get(String column) {
    return values.get(column);
  }
}
