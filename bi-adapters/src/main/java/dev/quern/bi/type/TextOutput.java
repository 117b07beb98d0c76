package dev.quern.bi.type;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes values as PostgreSQL does with {@code DateStyle} ISO. */
public final class TextOutput {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^$|^null$|[{},\"\\\\\\s]");

  private TextOutput() {}

  public static String of(Object value, ZoneId zone) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double || value instanceof Float) {
      return floating((Number) value);
    } else if (value instanceof Boolean truth) {
      return truth ? "t" : "f";
    } else if (value instanceof LocalDate date) {
      return date(date) + era(date);
    } else if (value instanceof LocalDateTime time) {
      return timestamp(time) + era(time.toLocalDate());
    } else if (value instanceof Instant instant) {
      ZonedDateTime time = instant.atZone(zone);
      return timestamp(time.toLocalDateTime()) + offset(time.getOffset()) + era(time.toLocalDate());
    } else if (value instanceof List<?> elements) {
      return elements.stream().map(each -> element(each, zone)).collect(joining(",", "{", "}"));
    }
    return value instanceof byte[] bytes
        ? "\\x" + HexFormat.of().formatHex(bytes)
        : value.toString();
  }

  private static String floating(Number number) {
    String text = number.toString();
    if (!Double.isFinite(number.doubleValue())) {
      return text;
    } else if (text.indexOf('E') < 0) {
      return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
    }
    BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    return exponent >= -4 && exponent < 15
        ? decimal.toPlainString()
        : decimal.movePointLeft(exponent).stripTrailingZeros().toPlainString()
            + (exponent < 0 ? "e-" : "e+")
            + padded(Math.abs(exponent), 2);
  }

  private static String date(LocalDate date) {
    int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
    String month = padded(date.getMonthValue(), 2);
    return padded(year, 4) + "-" + month + "-" + padded(date.getDayOfMonth(), 2);
  }

  private static String era(LocalDate date) {
    return date.getYear() > 0 ? "" : " BC";
  }

  private static String timestamp(LocalDateTime time) {
    var text = new StringBuilder(date(time.toLocalDate()));
    text.append(' ').append(padded(time.getHour(), 2));
    text.append(':').append(padded(time.getMinute(), 2));
    text.append(':').append(padded(time.getSecond(), 2));
    int micros = time.get(ChronoField.MICRO_OF_SECOND);
    if (micros > 0) {
      text.append('.').append(padded(micros, 6));
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    return text.toString();
  }

  private static String offset(ZoneOffset offset) {
    if (offset.getTotalSeconds() % 3_600 != 0) {
      return offset.getId();
    }
    return offset.getTotalSeconds() == 0 ? "+00" : offset.getId().substring(0, 3);
  }

  private static String element(@Nullable Object value, ZoneId zone) {
    if (value == null) {
      return "NULL";
    }
    String text = of(value, zone);
    return NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : text;
  }

  private static String padded(int number, int width) {
    String digits = Integer.toString(number);
    return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
  }
}
