package dev.quern.server.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds rows up to a size, past which it lets go of them all. */
final class RowBuffer {
  private static final int ROW_BYTES = 24;
  private static final int REFERENCE_BYTES = 4;
  private static final int BOXED_BYTES = 24;
  private static final int OBJECT_BYTES = 48;

  private final long capacity;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private long bytes;

  RowBuffer(long capacity) {
    this.capacity = capacity;
  }

  void add(@Nullable Object[] row) {
    if (hasOverflowed()) {
      return;
    }
    bytes += ROW_BYTES;
    for (Object value : row) {
      bytes += REFERENCE_BYTES + sizeOf(value);
    }
    if (hasOverflowed()) {
      rows.clear();
    } else {
      rows.add(row);
    }
  }

  /** Lets go of the rows as though they had been too many. */
  void overflow() {
    bytes = capacity + 1;
    rows.clear();
  }

  boolean hasOverflowed() {
    return bytes > capacity;
  }

  long bytes() {
    return bytes;
  }

  List<@Nullable Object[]> rows() {
    return Collections.unmodifiableList(rows);
  }

  private static long sizeOf(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return 0;
    }
    if (value instanceof String text) {
      return OBJECT_BYTES + 2L * text.length();
    }
    if (value instanceof List<?> items) {
      return OBJECT_BYTES + items.stream().mapToLong(RowBuffer::sizeOf).sum();
    }
    return value instanceof Long || value instanceof Double ? BOXED_BYTES : OBJECT_BYTES;
  }
}
