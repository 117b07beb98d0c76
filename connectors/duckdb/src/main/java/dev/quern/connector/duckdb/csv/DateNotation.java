package dev.quern.connector.duckdb.csv;

import dev.quern.warehouse.config.FileOptions;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two orders of day and month. A date that starts with its year reads the same in both. */
enum DateNotation implements Notation {
  DAY_FIRST,
  MONTH_FIRST;

  private static final String TIME =
      "(?:(?:T|,? +)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?<second>:\\d\\d(?:[.,]\\d+)?)? ?(?<half>[AP]M)? ?(?<zone>Z|UTC|[+-][\\d:]+)?)?";
  private static final Pattern YEAR_LAST =
      spelling("(?<day>\\d\\d?)([-/.])(?<month>\\d\\d?)\\2(?<year>\\d{4})");
  private static final List<Pattern> SPELLINGS =
      List.of(
          YEAR_LAST,
          spelling("(?<year>\\d{4})([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)"),
          spelling("(?<day>\\d\\d?)\\.?[-/ ]?(?<month>[a-z]{3,9})[-/ ]?(?<year>\\d{4})"),
          spelling("(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));
  private static final Pattern SHORT_YEAR =
      spelling(
          "(?:\\d\\d?/\\d\\d?/|[0-3]\\d\\.[01]\\d\\.|\\d\\d?-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-)\\d\\d");

  /** Returns the notations to try: a stated format, or both orders. ISO 8601 always works. */
  static List<Notation> allowedBy(FileOptions options) {
    List<DateTimeFormatter> formats =
        Stream.of(options.formats().dateFormat(), options.formats().timestampFormat())
            .filter(Objects::nonNull)
            .map(FileOptions::formatter)
            .toList();
    if (formats.isEmpty()) {
      return List.of(DAY_FIRST, MONTH_FIRST);
    }
    String pattern =
        Objects.requireNonNullElse(
            options.formats().dateFormat(), String.valueOf(options.formats().timestampFormat()));
    DateNotation order = pattern.indexOf('d') < pattern.indexOf('M') ? DAY_FIRST : MONTH_FIRST;
    return List.of(
        value ->
            formats.stream()
                .flatMap(format -> parse(value, format).stream())
                .findFirst()
                .orElseGet(() -> order.standardize(value)));
  }

  /** Whether a value is like 01/02/24, where any part could be the year. */
  static boolean hasShortYear(String value) {
    return Character.isDigit(value.charAt(0)) && SHORT_YEAR.matcher(value).matches();
  }

  @Override
  public @Nullable String standardize(String value) {
    if (value.length() < "1/1/2024".length()) {
      return null;
    }
    if (CellTypes.isTime(value)) {
      return value;
    }
    for (Pattern spelling : SPELLINGS) {
      Matcher parts = spelling.matcher(value);
      if (parts.matches()) {
        boolean swapped = this == MONTH_FIRST && spelling.equals(YEAR_LAST);
        String month = month(parts.group(swapped ? "day" : "month"));
        String day = twoDigits(parts.group(swapped ? "month" : "day"));
        String iso = parts.group("year") + "-" + month + "-" + day + time(parts);
        return CellTypes.isTime(iso) ? iso : null;
      }
    }
    return null;
  }

  private static Optional<String> parse(String value, DateTimeFormatter format) {
    if (format.parseUnresolved(value, new ParsePosition(0)) == null) {
      return Optional.empty();
    }
    try {
      TemporalAccessor time =
          format.parseBest(value, Instant::from, LocalDateTime::from, LocalDate::from);
      return Optional.of(time.toString()).filter(CellTypes::isTime);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static String time(Matcher parts) {
    if (parts.group("hour") == null) {
      return "";
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String second = Objects.requireNonNullElse(parts.group("second"), ":00").replace(',', '.');
    String zone = Objects.requireNonNullElse(parts.group("zone"), "").replace("UTC", "Z");
    return " " + twoDigits(String.valueOf(hour)) + ":" + parts.group("minute") + second + zone;
  }

  private static String month(String text) {
    String name = text.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        return twoDigits(String.valueOf(month.getValue()));
      }
    }
    return twoDigits(text);
  }

  private static String twoDigits(String number) {
    return number.length() == 1 ? "0" + number : number;
  }

  private static Pattern spelling(String date) {
    return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
  }
}
