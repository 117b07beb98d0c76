package dev.quern.connector.trino.driver;

import dev.quern.warehouse.jdbc.ValueReader;
import java.sql.ResultSet;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads times from their text: the driver's objects use the JVM's zone and the Julian calendar. */
final class TrinoValues {
  private static final ValueReader TEXT = ResultSet::getString;
  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .parseLenient()
          .appendValue(ChronoField.YEAR)
          .appendPattern("-MM-dd")
          .toFormatter(Locale.ROOT);
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DATE)
          .appendPattern(" HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);
  private static final int POINT_AND_MICROS = 7;

  static ValueReader reader(String engineType) {
    if (engineType.equals("date")) {
      return TEXT.map(text -> LocalDate.parse((String) text, DATE));
    }
    if (!engineType.startsWith("timestamp")) {
      return ResultSet::getObject;
    }
    return engineType.contains("with time zone")
        ? TEXT.map(text -> instant((String) text))
        : TEXT.map(text -> timestamp((String) text));
  }

  private static LocalDateTime timestamp(String text) {
    int point = text.indexOf('.');
    int end = point < 0 ? text.length() : Math.min(text.length(), point + POINT_AND_MICROS);
    return LocalDateTime.parse(text.substring(0, end), TIMESTAMP);
  }

  private static Instant instant(String text) {
    int space = text.lastIndexOf(' ');
    ZoneId zone = ZoneId.of(text.substring(space + 1));
    return timestamp(text.substring(0, space)).atZone(zone).toInstant();
  }
}
