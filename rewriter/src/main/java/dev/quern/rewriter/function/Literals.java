package dev.quern.rewriter.function;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TimeText;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads quoted text as a value of another type, the same for every engine. */
public final class Literals {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");

  private Literals() {}

  /** Parses a number: an integer, a decimal, or a double if it has an exponent. */
  public static Literal number(String text) {
    String digits = text.strip();
    if (!NUMBER.matcher(digits).matches()) {
      throw invalid(text, "number");
    }
    BigDecimal value = new BigDecimal(digits);
    if (digits.contains("e") || digits.contains("E")) {
      return new Literal(value.doubleValue(), DataType.DOUBLE);
    }
    return !digits.contains(".") && value.unscaledValue().bitLength() < Long.SIZE
        ? Literal.of(value.longValueExact())
        : Literal.of(value);
  }

  /** Parses a number as PostgreSQL does: a decimal even with an exponent, unless it is too long. */
  public static Literal inQuery(String text) {
    Literal exact = decimal(text);
    DataType type = exact.type();
    return Math.max(type.wholeDigits(), type.scale()) <= Division.PLACES ? exact : number(text);
  }

  private static Literal decimal(String text) {
    Literal number = number(text);
    return number.type().is(DataType.Kind.DOUBLE)
        ? Literal.of(new BigDecimal(text.strip()))
        : number;
  }

  static @Nullable Object number(BigDecimal value, DataType type) {
    return switch (type.kind()) {
      case INTEGER -> (Object) (long) value.setScale(0, RoundingMode.HALF_UP).intValueExact();
      case BIGINT -> value.setScale(0, RoundingMode.HALF_UP).longValueExact();
      case DOUBLE -> value.doubleValue();
      case TEXT -> value.toPlainString();
      case DECIMAL -> {
        BigDecimal rounded =
            type.isUnsized() ? value : value.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
          throw new ArithmeticException("overflow");
        }
        yield rounded;
      }
      default -> null;
    };
  }

  static Expr parse(String text, DataType type, ZoneId zone) {
    try {
      return switch (type.kind()) {
        case BOOLEAN -> BooleanWords.of(Language.QUERY).constant(text);
        case INTEGER, BIGINT -> Calls.cast(Literal.of(Long.parseLong(text.strip())), type);
        case DECIMAL -> Calls.cast(decimal(text), type);
        case DOUBLE -> new Literal(floating(text), type);
        case DATE, TIMESTAMP, TIMESTAMPTZ -> new Literal(time(text, type, zone), type);
        case INTERVAL -> Intervals.parse(text);
        case TEXT -> TextOrigins.constant(text, type);
        case UNKNOWN, OTHER -> new Literal(text, type);
        case TEXT_ARRAY -> throw invalid(text, "array");
      };
    } catch (DateTimeException | NumberFormatException | ArithmeticException e) {
      throw invalid(text, type.toString());
    }
  }

  /** Takes the later instant for a time that the clock shows twice, as PostgreSQL does. */
  static Instant instantAt(LocalDateTime time, ZoneId zone) {
    return time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  private static double floating(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "inf", "+infinity", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default ->
          Math.copySign(
              new BigDecimal(text.strip()).doubleValue(), text.strip().startsWith("-") ? -1 : 1);
    };
  }

  private static Object time(String text, DataType type, ZoneId zone) {
    return TimeText.read(text, type, zone)
        .orElseThrow(() -> invalid(text, type + "; write it as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS"));
  }

  static QuernException invalid(String text, String expected) {
    return QueryErrors.invalidValue("'" + text + "' is not a valid " + expected);
  }
}
