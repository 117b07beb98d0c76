package dev.quern.bi.type;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.ArrayText;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TimeText;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the text of parameters. */
public final class TextInput {
  /** This is far more than any engine's decimals hold, yet still quick to compute with. */
  private static final int MOST_DIGITS = 1_000;

  private TextInput() {}

  /** Reads a value. {@code zone} applies to a timestamptz that has no offset. */
  public static Object of(String text, PgType type, ZoneId zone) {
    try {
      PgType element = type.element();
      return element == null ? scalar(text, type, zone) : array(text, element, zone);
    } catch (IllegalArgumentException | DateTimeException | QuernException e) {
      String shown = text.length() > 100 ? text.substring(0, 100) + "..." : text;
      throw new PgException(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "invalid input syntax for type " + type.pgName() + ": \"" + shown + "\"");
    }
  }

  private static Object scalar(String text, PgType type, ZoneId zone) {
    return switch (type) {
      case BOOL -> readBoolean(text).orElseThrow(IllegalArgumentException::new);
      case INT2 -> (long) Short.parseShort(text.strip());
      case INT4 -> (long) Integer.parseInt(text.strip());
      case INT8, OID -> Long.parseLong(text.strip());
      case FLOAT4, FLOAT8 ->
          Double.parseDouble(text.strip().replaceFirst("(?i)inf(inity)?", "Infinity"));
      case NUMERIC -> decimal(text.strip());
      case DATE -> time(text, DataType.DATE, zone);
      case TIMESTAMP -> time(text, DataType.TIMESTAMP, zone);
      case TIMESTAMPTZ -> time(text, DataType.TIMESTAMPTZ, zone);
      default -> text;
    };
  }

  /** Reads any of PostgreSQL's spellings of a boolean, in values and in settings. */
  public static Optional<Boolean> readBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "on", "1" -> Optional.of(true);
      case "f", "false", "n", "no", "off", "0" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  private static BigDecimal decimal(String text) {
    if (text.length() > MOST_DIGITS
        || Math.abs((long) new BigDecimal(text).scale()) > MOST_DIGITS) {
      throw new IllegalArgumentException();
    }
    return new BigDecimal(text);
  }

  private static Object time(String text, DataType type, ZoneId zone) {
    return TimeText.read(text, type, zone).orElseThrow(IllegalArgumentException::new);
  }

  private static List<@Nullable Object> array(String text, PgType element, ZoneId zone) {
    List<@Nullable Object> values = new ArrayList<>();
    ArrayText.read(text)
        .forEach(value -> values.add(value == null ? null : scalar(value, element, zone)));
    return values;
  }
}
