package dev.quern.warehouse.jdbc;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a small result. Columns count from 0, and most getters refuse a null. */
public final class MetadataRow {
  private final @Nullable Object[] values;

  private MetadataRow(@Nullable Object[] values) {
    this.values = values;
  }

  /** Reads the result of a query that was given no types to its end, and closes it. */
  public static List<MetadataRow> readAll(Rows result) {
    List<MetadataRow> all = new ArrayList<>();
    try (result) {
      for (var values = result.next(); values != null; values = result.next()) {
        all.add(new MetadataRow(values));
      }
    }
    return all;
  }

  /** Returns the type as which a JDBC type is read. Numbers keep the engine's own spelling. */
  static DataType typeOf(int jdbcType) {
    return switch (jdbcType) {
      case Types.BOOLEAN, Types.BIT -> DataType.BOOLEAN;
      case Types.ARRAY -> DataType.TEXT_ARRAY;
      default -> DataType.TEXT;
    };
  }

  public boolean isNull(int column) {
    return values[column] == null;
  }

  public String text(int column) {
    return (String) requireNonNull(values[column]);
  }

  public @Nullable String textOrNull(int column) {
    return (String) values[column];
  }

  public List<String> texts(int column) {
    return ((List<?>) requireNonNull(values[column])).stream().map(String.class::cast).toList();
  }

  public long number(int column) {
    return new BigDecimal(text(column)).longValue();
  }

  public boolean flag(int column) {
    return (Boolean) requireNonNull(values[column]);
  }
}
