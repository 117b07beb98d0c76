package dev.quern.warehouse.jdbc;

import dev.quern.model.table.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts what drivers return to portable values, never by way of the JVM's time zone. */
final class ValueReaders {
  private ValueReaders() {}

  static List<ValueReader> of(
      ResultSetMetaData columns, List<DataType> types, Function<String, ValueReader> driver)
      throws SQLException {
    if (columns.getColumnCount() != types.size()) {
      throw new SQLException(
          "expected " + types.size() + " columns but the query has " + columns.getColumnCount());
    }
    List<ValueReader> readers = new ArrayList<>(types.size());
    for (int i = 0; i < types.size(); i++) {
      readers.add(of(types.get(i), driver.apply(columns.getColumnTypeName(i + 1))));
    }
    return readers;
  }

  private static ValueReader of(DataType type, ValueReader driver) {
    return switch (type.kind()) {
      case BOOLEAN -> driver.map(Boolean.class::cast);
      case INTEGER -> driver.map(value -> (long) Math.toIntExact(whole(value)));
      case BIGINT -> driver.map(ValueReaders::whole);
      case DECIMAL ->
          type.isUnsized()
              ? driver.map(ValueReaders::decimal)
              : driver.map(value -> decimal(value).setScale(type.scale(), RoundingMode.HALF_UP));
      case DOUBLE -> driver.map(value -> ((Number) value).doubleValue());
      case DATE ->
          driver.map(value -> value instanceof LocalDate ? value : inUtc(value).toLocalDate());
      case TIMESTAMP -> driver.map(ValueReaders::inUtc);
      case TIMESTAMPTZ -> driver.map(value -> inUtc(value).toInstant(ZoneOffset.UTC));
      case TEXT_ARRAY -> ValueReaders::texts;
      case TEXT, INTERVAL, UNKNOWN, OTHER -> ResultSet::getString;
    };
  }

  private static long whole(Object number) {
    return number instanceof Long || number instanceof Integer
        ? ((Number) number).longValue()
        : decimal(number).longValueExact();
  }

  private static BigDecimal decimal(Object number) {
    if (number instanceof Double real && !Double.isFinite(real)) {
      throw new ArithmeticException("not finite");
    }
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  private static LocalDateTime inUtc(Object time) {
    if (time instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    LocalDateTime local =
        time instanceof Instant instant
            ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
            : (LocalDateTime) time;
    return local.truncatedTo(ChronoUnit.MICROS);
  }

  private static @Nullable List<@Nullable String> texts(ResultSet row, int column)
      throws SQLException {
    Array array = row.getArray(column);
    if (array == null) {
      return null;
    }
    List<@Nullable String> texts = new ArrayList<>();
    for (Object element : (Object[]) array.getArray()) {
      texts.add(element == null ? null : element.toString());
    }
    return Collections.unmodifiableList(texts);
  }
}
