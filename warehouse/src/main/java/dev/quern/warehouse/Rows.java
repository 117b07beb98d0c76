package dev.quern.warehouse;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result being read. Values are of the classes that {@code DataType.Kind} names, or null. */
public interface Rows extends AutoCloseable {
  static Rows of(List<@Nullable Object[]> rows) {
    Iterator<@Nullable Object[]> rest = rows.iterator();
    return new Rows() {
      @Override
      public @Nullable Object @Nullable [] next() {
        return rest.hasNext() ? rest.next() : null;
      }

      @Override
      public void close() {}
    };
  }

  /** Returns the next row, or null after the last. */
  @Nullable Object @Nullable [] next();

  @Override
  void close();
}
