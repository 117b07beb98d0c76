package dev.quern.connector.duckdb.csv;

import com.google.common.base.CharMatcher;
import dev.quern.model.table.DataType;
import dev.quern.model.table.DataType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the narrowest type that holds every value of a column of text, with nothing rounded. */
public final class CellTypes {
  private static final int INTEGER_DIGITS = 9;
  private static final int BIGINT_DIGITS = 18;
  private static final int DOUBLE_DIGITS = 15;
  private static final CharMatcher PADDING = CharMatcher.anyOf(" \t\u00A0");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?(?:\\d(?:\\.\\d*)?[eE][+-]?|[1-9]\\d*(?:\\.\\d*)?[eE][+-])\\d{1,3}");
  private static final Pattern TIME =
      Pattern.compile(
          "[T ](?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,9})?(Z|[+-](?:0\\d|1[0-5])(?::?[0-5]\\d)?)?)?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Set<String> NON_FINITE =
      Set.of("NaN", "nan", "Infinity", "-Infinity", "Inf", "-Inf", "inf", "-inf");
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][X]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT);
  private static final Set<Kind> NUMBERS = Set.of(Kind.DECIMAL, Kind.DOUBLE);
  private static final Set<Kind> TIMES = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private int wholeDigits;
  private int scale;
  private double sum;
  private boolean exceedsBigint;

  /** Notes a value, which has no spaces around it. An empty one is NULL. */
  public void add(String value) {
    if (value.isEmpty() || hasText()) {
      return;
    }
    Kind kind = kindOf(value);
    kinds.add(kind);
    if (kind == Kind.DECIMAL) {
      measure(value);
      sum += Double.parseDouble(value);
    }
  }

  /** Returns the type of the values so far, or {@code UNKNOWN} if there were none. */
  public DataType type(String column) {
    if (kinds.isEmpty()) {
      return DataType.UNKNOWN;
    }
    if (NUMBERS.containsAll(kinds)) {
      return numberType(column);
    }
    if (kinds.size() == 1) {
      return DataType.of(kinds.iterator().next());
    }
    if (!TIMES.containsAll(kinds)) {
      return DataType.TEXT;
    }
    if (kinds.contains(Kind.TIMESTAMPTZ)) {
      throw new MalformedFileException(
          "column '"
              + column
              + "' mixes times with and without a time zone; correct them, or give it the type text under 'columns'"
              + MalformedFileException.WHERE);
    }
    return DataType.TIMESTAMP;
  }

  /** Whether a type holds a value in a standard spelling, with nothing rounded. */
  public static boolean holds(DataType type, String value) {
    if (type.isExactNumber() && isNumber(value)) {
      BigDecimal number = new BigDecimal(value).stripTrailingZeros();
      return number.scale() <= type.scale()
          && (type.isInteger()
              ? number.toBigInteger().bitLength() < Long.SIZE
              : number.signum() == 0
                  || number.precision() - number.scale() <= type.precision() - type.scale());
    }
    Kind kind = kindOf(value);
    return switch (type.kind()) {
      case TEXT -> true;
      case DOUBLE -> NUMBERS.contains(kind);
      case TIMESTAMP -> kind == Kind.TIMESTAMP || kind == Kind.DATE;
      default -> type.is(kind);
    };
  }

  /** Parses a value as the type found for it. Two spellings of one value give equal objects. */
  public static Object value(String text, DataType type) {
    return switch (type.kind()) {
      case INTEGER, BIGINT, DECIMAL -> new BigDecimal(text).stripTrailingZeros();
      case DOUBLE ->
          isNonFinite(text)
              ? text.toLowerCase(Locale.ROOT).replace("inity", "")
              : (Object) (Double.parseDouble(text) + 0.0);
      case BOOLEAN -> Boolean.valueOf(text);
      case TIMESTAMP, TIMESTAMPTZ -> {
        TemporalAccessor time = ISO.parse(text.replace(' ', 'T'));
        ZoneOffset offset =
            Objects.requireNonNullElse(time.query(TemporalQueries.offset()), ZoneOffset.UTC);
        yield LocalDateTime.from(time).toInstant(offset).truncatedTo(ChronoUnit.MICROS);
      }
      default -> text;
    };
  }

  /** Whether a value is NaN or an infinity, as Spark, PostgreSQL, Python or R spells it. */
  static boolean isNonFinite(String value) {
    return NON_FINITE.contains(value);
  }

  private boolean hasText() {
    return kinds.contains(Kind.TEXT);
  }

  boolean hasFractions() {
    return scale > 0;
  }

  /** Whether a number may be the sum of the {@code count} values, taken before any was rounded. */
  boolean sumsTo(String number, long count) {
    int places = new BigDecimal(number).scale();
    double rounding = Math.floor(count / 2.0) * Math.pow(10, -scale) + Math.pow(10, -places) / 2;
    // Small whole numbers would be near one another by chance.
    if (scale == 0 || places <= 0) {
      rounding = Math.min(rounding, Math.abs(sum) / 100);
    }
    return sum != 0
        && Math.abs(Double.parseDouble(number) - sum)
            <= Math.max(rounding, 0.005) + Math.abs(sum) * 1e-10;
  }

  static boolean isNumber(String value) {
    return isFixedPoint(value) || isScientific(value);
  }

  static boolean isTime(String value) {
    return startsWithDate(value) && timeKind(value) != Kind.TEXT;
  }

  private static boolean isScientific(String value) {
    return (value.indexOf('e') > 0 || value.indexOf('E') > 0)
        && SCIENTIFIC.matcher(value).matches()
        && Double.isFinite(Double.parseDouble(value));
  }

  private DataType numberType(String column) {
    if (kinds.contains(Kind.DOUBLE)) {
      if (wholeDigits > DOUBLE_DIGITS) {
        throw new MalformedFileException(
            "column '" + column + "' mixes scientific notation with numbers too long for a double");
      }
      return DataType.DOUBLE;
    }
    if (wholeDigits + scale > DataType.MAX_PRECISION) {
      if (scale == 0) {
        return DataType.TEXT;
      }
      throw new MalformedFileException(
          "column '%s' needs %s digits and a decimal holds %s"
              .formatted(column, wholeDigits + scale, DataType.MAX_PRECISION));
    }
    if (scale > 0 || exceedsBigint) {
      return DataType.decimal(wholeDigits + scale, scale);
    }
    return wholeDigits <= INTEGER_DIGITS ? DataType.INTEGER : DataType.BIGINT;
  }

  private void measure(String number) {
    int start = signLength(number);
    int point = number.indexOf('.');
    int whole = (point < 0 ? number.length() : point) - start;
    wholeDigits = Math.max(wholeDigits, whole);
    if (point >= 0) {
      int places = number.length() - point - 1;
      scale = Math.max(scale, places);
    } else if (whole > BIGINT_DIGITS && !exceedsBigint) {
      exceedsBigint = whole > BIGINT_DIGITS + 1 || new BigInteger(number).bitLength() >= Long.SIZE;
    }
  }

  /** Returns the kind of one value. {@code DECIMAL} stands for whole numbers too. */
  static Kind kindOf(String value) {
    if (isFixedPoint(value)) {
      return Kind.DECIMAL;
    }
    if (startsWithDate(value)) {
      return timeKind(value);
    }
    if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
      return Kind.BOOLEAN;
    }
    return isScientific(value) || isNonFinite(value) ? Kind.DOUBLE : Kind.TEXT;
  }

  private static boolean isFixedPoint(String value) {
    int start = signLength(value);
    int point = skipDigits(value, start);
    boolean isCode = point - start > 1 && value.charAt(start) == '0';
    if (isCode || point == value.length()) {
      return !isCode && point > start;
    }
    return value.charAt(point) == '.'
        && point + 1 < value.length()
        && skipDigits(value, point + 1) == value.length();
  }

  private static boolean startsWithDate(String value) {
    if (value.indexOf('-') != 4 || !DATE.matcher(value).lookingAt()) {
      return false;
    }
    int year = Integer.parseInt(value, 0, 4, 10);
    int month = Integer.parseInt(value, 5, 7, 10);
    int day = Integer.parseInt(value, 8, 10, 10);
    return year > 0 && month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day);
  }

  private static Kind timeKind(String value) {
    int dateLength = "yyyy-mm-dd".length();
    if (value.length() == dateLength) {
      return Kind.DATE;
    }
    Matcher time = TIME.matcher(value).region(dateLength, value.length());
    if (!time.matches()) {
      return Kind.TEXT;
    }
    return time.group(1) == null ? Kind.TIMESTAMP : Kind.TIMESTAMPTZ;
  }

  static String trim(String cell) {
    return PADDING.trimFrom(cell);
  }

  private static int signLength(String value) {
    return value.startsWith("-") || value.startsWith("+") ? 1 : 0;
  }

  private static int skipDigits(String value, int from) {
    int end = from;
    while (end < value.length() && value.charAt(end) >= '0' && value.charAt(end) <= '9') {
      end++;
    }
    return end;
  }
}
