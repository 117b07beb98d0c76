package dev.quern.bi.catalog.contents;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of a system table, by column name. A column that is left out gets its table's default. */
public final class CatalogRow {
  private final Map<String, @Nullable Object> values = new HashMap<>();

  private CatalogRow() {}

  public static CatalogRow of(String column, @Nullable Object value) {
    return new CatalogRow().and(column, value);
  }

  public CatalogRow and(String column, @Nullable Object value) {
    values.put(column, value);
    return this;
  }

  public @Nullable Object get(String column) {
    return values.get(column);
  }
}
