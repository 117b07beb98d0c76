package dev.quern.connector.duckdb;

import static dev.quern.model.table.DataType.BIGINT;
import static dev.quern.model.table.DataType.BOOLEAN;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.jdbc.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Appends portable values to a table. Times go as numbers, so no calendar or zone alters them. */
final class TypedAppender {
  private TypedAppender() {}

  static Optional<String> typeName(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, TEXT, DATE, TIMESTAMP, TIMESTAMPTZ ->
          Optional.of(type).filter(DataType::isPortable).map(DataType::toString);
      case TEXT_ARRAY, INTERVAL, UNKNOWN, OTHER -> Optional.empty();
    };
  }

  static String definitions(List<Column> columns) {
    return columns.stream()
        .map(column -> Sql.name(column.name()) + " " + typeName(column.type()).orElseThrow())
        .collect(Collectors.joining(", "));
  }

  static void append(DuckDBAppender table, List<Column> columns, @Nullable Object[] row)
      throws SQLException {
    table.beginRow();
    for (int i = 0; i < row.length; i++) {
      Object value = row[i];
      if (value == null) {
        table.appendNull();
      } else {
        append(table, columns.get(i).type(), value);
      }
    }
    table.endRow();
  }

  private static void append(DuckDBAppender table, DataType type, Object value)
      throws SQLException {
    switch (type.kind()) {
      case BOOLEAN -> table.append((Boolean) value);
      case INTEGER -> table.append(Math.toIntExact((Long) value));
      case BIGINT -> table.append((Long) value);
      case DECIMAL -> table.append((BigDecimal) value);
      case DOUBLE -> table.append((Double) value);
      case DATE -> table.appendEpochDays(Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIMESTAMP ->
          table.appendEpochMicros(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      case TIMESTAMPTZ -> table.appendEpochMicros(micros((Instant) value));
      default -> table.append((String) value);
    }
  }

  private static long micros(Instant time) {
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), 1_000_000L), time.getNano() / 1_000);
  }
}
