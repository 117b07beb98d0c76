package dev.quern.warehouse.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one column of the current row as the class that its portable type names. */
@FunctionalInterface
public interface ValueReader {
  @Nullable Object read(ResultSet row, int column) throws SQLException;

  /** Returns a reader that also converts each value other than null. */
  default ValueReader map(Function<Object, Object> conversion) {
    return (row, column) -> {
      Object value = read(row, column);
      return value == null ? null : conversion.apply(value);
    };
  }
}
