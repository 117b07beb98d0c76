package dev.quern.warehouse.remote;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of metadata. Columns count from 0, and only {@link #isNull} accepts a null. */
public final class MetadataRow {
  private final @Nullable Object[] values;

  MetadataRow(@Nullable Object[] values) {
    this.values = values;
  }

  public boolean isNull(int column) {
    return values[column] == null;
  }

  public String text(int column) {
    return (String) requireNonNull(values[column]);
  }

  public List<String> texts(int column) {
    return ((List<?>) requireNonNull(values[column])).stream().map(String.class::cast).toList();
  }

  public long number(int column) {
    return ((Number) requireNonNull(values[column])).longValue();
  }

  public boolean flag(int column) {
    return (Boolean) requireNonNull(values[column]);
  }
}
