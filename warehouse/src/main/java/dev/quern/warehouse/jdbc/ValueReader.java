package dev.quern.warehouse.jdbc;

import dev.quern.model.table.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.ResultSet;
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

/** Reads one column of the current row. */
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

  /** Converts what a driver returns to portable values, never by way of the JVM's time zone. */
  default ValueReader as(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> map(Boolean.class::cast);
      case INTEGER -> map(value -> (long) Math.toIntExact(whole(value)));
      case BIGINT -> map(ValueReader::whole);
      case DECIMAL ->
          type.isUnsized()
              ? map(ValueReader::decimal)
              : map(value -> decimal(value).setScale(type.scale(), RoundingMode.HALF_UP));
      case DOUBLE -> map(value -> ((Number) value).doubleValue());
      case DATE -> map(value -> value instanceof LocalDate ? value : inUtc(value).toLocalDate());
      case TIMESTAMP -> map(ValueReader::inUtc);
      case TIMESTAMPTZ -> map(value -> inUtc(value).toInstant(ZoneOffset.UTC));
      case TEXT_ARRAY -> ValueReader::texts;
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
