package dev.quern.migration.querylog;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the counts, durations and times in a CSV log. Each method throws on other text. */
final class CsvValues {
  private static final Pattern AMOUNT =
      Pattern.compile("([\\d.,' ]*\\d\\.?(?:e[+-]?\\d+)?) *(\\p{L}*)");
  private static final Pattern CLOCK = Pattern.compile("(\\d+):(\\d\\d):(\\d\\d(?:[.,]\\d+)?)");
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?).*");

  /** Keeps the sums over any log within a long. */
  private static final double LARGEST = 1e13;

  private CsvValues() {}

  /** Returns how many milliseconds a unit has. */
  static Optional<Double> unit(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "ns", "nanos", "nanoseconds" -> 1e-6;
          case "us", "µs", "micros", "microseconds" -> 1e-3;
          case "ms", "msec", "millis", "milliseconds" -> 1.0;
          case "s", "sec", "secs", "second", "seconds" -> 1e3;
          case "m", "min", "mins", "minute", "minutes" -> 6e4;
          case "h", "hour", "hours" -> 3.6e6;
          case "d", "day", "days" -> 8.64e7;
          default -> null;
        });
  }

  /** A count has no fraction, so {@code 1.234} is over a thousand. */
  static long count(String cell) {
    String whole = digits(cell).replaceFirst("[.,]0{1,2}$", "").replaceAll("[.,](?=\\d{3})", "");
    return (long) bounded((double) Long.parseLong(whole));
  }

  /** Parses a duration such as {@code 230}, {@code 1.5s}, {@code 00:00:01.5} or {@code PT1.5S}. */
  static double millis(String cell, double unitIfNone, char delimiter) {
    String text = cell.toLowerCase(Locale.ROOT).replaceAll("\\p{Z}", " ");
    Matcher clock = CLOCK.matcher(text);
    if (clock.matches()) {
      return bounded(
          3.6e6 * Long.parseLong(clock.group(1))
              + 6e4 * Long.parseLong(clock.group(2))
              + 1e3 * Double.parseDouble(clock.group(3).replace(',', '.')));
    }
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      return bounded((double) Duration.parse(text).toMillis());
    }
    double unit =
        amount.group(2).isEmpty()
            ? unitIfNone
            : unit(amount.group(2)).orElseThrow(NumberFormatException::new);
    return bounded(number(digits(amount.group(1)), delimiter) * unit);
  }

  /** Ignores the time zone, since the start and end of a run have the same one. */
  static LocalDateTime time(String cell) {
    Matcher time = TIME.matcher(cell);
    return LocalDateTime.parse(time.matches() ? time.group(1) + "T" + time.group(2) : cell);
  }

  /** Files with semicolons come from places where the comma is the decimal mark. */
  private static double number(String text, char delimiter) {
    boolean groupsByComma =
        text.lastIndexOf('.') > text.lastIndexOf(',')
            || text.matches(delimiter == ';' ? "\\d+(,\\d{3}){2,}" : "[1-9]\\d{0,2}(,\\d{3})+");
    return Double.parseDouble(
        groupsByComma || !text.contains(",")
            ? text.replace(",", "")
            : text.replace(".", "").replace(',', '.'));
  }

  private static String digits(String cell) {
    return cell.replaceAll("[\\p{Z}']", "");
  }

  private static double bounded(double value) {
    if (value < 0 || value > LARGEST) {
      throw new NumberFormatException();
    }
    return value;
  }
}
