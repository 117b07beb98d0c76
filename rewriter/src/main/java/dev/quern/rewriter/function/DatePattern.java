package dev.quern.rewriter.function;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.QueryErrors;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A parsed date format, from either Spark's or PostgreSQL's pattern letters. */
record DatePattern(List<Piece> pieces) {
  private static final Pattern SPARK_TOKEN =
      Pattern.compile("'((?:[^']|'')*+)'|([A-Za-z])\\2*+|.", Pattern.DOTALL);
  static final List<String> MONTHS =
      Stream.of(Month.values()).map(m -> m.getDisplayName(TextStyle.FULL, Locale.US)).toList();
  static final List<String> WEEKDAYS =
      Stream.of(DayOfWeek.values()).map(d -> d.getDisplayName(TextStyle.FULL, Locale.US)).toList();
  private static final int FULL_NAME = 4;
  private static final List<String> QUARTERS =
      List.of("1st quarter", "2nd quarter", "3rd quarter", "4th quarter");

  /** What a pattern can show of a time. */
  enum Element {
    YEAR,
    YEAR_OF_CENTURY,
    QUARTER,
    MONTH,
    DAY,
    DAY_OF_YEAR,
    ISO_YEAR,
    ISO_WEEK,
    /** Counts blocks of seven days from 1 January, as the next does from the month's first day. */
    WEEK_OF_YEAR,
    WEEK_OF_MONTH,
    WEEKDAY,
    WEEKDAY_FROM_SUNDAY,
    HALF_OF_DAY,
    HOUR,
    HOUR_OF_HALF,
    MINUTE,
    SECOND,
    /** The fraction of a second, to as many places as the pattern has digits. */
    FRACTION
  }

  sealed interface Piece {}

  /** Text that stands for itself. */
  record Text(String text) implements Piece {}

  /** A number, padded with leading zeros to a width. */
  record Digits(Element element, int width) implements Piece {}

  /** A value written as a word. The first name stands for 1. */
  record Name(Element element, List<String> names) implements Piece {
    static Name of(Element element, List<String> names, UnaryOperator<String> spelling) {
      return new Name(element, names.stream().map(spelling).toList());
    }
  }

  static DatePattern ofSpark(String pattern) {
    List<Piece> pieces = new ArrayList<>();
    for (Matcher token = SPARK_TOKEN.matcher(pattern); token.find(); ) {
      String quoted = token.group(1);
      if (quoted != null) {
        pieces.add(new Text(quoted.isEmpty() ? "'" : quoted.replace("''", "'")));
      } else if (token.group(2) != null || "'[]{}#".contains(token.group())) {
        pieces.add(sparkPiece(token.group(), pattern));
      } else {
        pieces.add(new Text(token.group()));
      }
    }
    return new DatePattern(pieces);
  }

  private static Piece sparkPiece(String letters, String pattern) {
    int width = letters.length();
    String format = width == FULL_NAME ? "%s" : "%.3s";
    return switch (letters) {
      case "y", "yyy", "yyyy" -> new Digits(Element.YEAR, width);
      case "yy" -> new Digits(Element.YEAR_OF_CENTURY, width);
      case "Q", "QQ", "q", "qq" -> new Digits(Element.QUARTER, width);
      case "QQQ" -> new Name(Element.QUARTER, List.of("Q1", "Q2", "Q3", "Q4"));
      case "QQQQ" -> new Name(Element.QUARTER, QUARTERS);
      case "M", "MM", "L", "LL" -> new Digits(Element.MONTH, width);
      case "MMM", "MMMM", "LLL", "LLLL" -> Name.of(Element.MONTH, MONTHS, format::formatted);
      case "d", "dd" -> new Digits(Element.DAY, width);
      case "D", "DD", "DDD" -> new Digits(Element.DAY_OF_YEAR, width);
      case "E", "EE", "EEE", "EEEE" -> Name.of(Element.WEEKDAY, WEEKDAYS, format::formatted);
      case "a" -> new Name(Element.HALF_OF_DAY, List.of("AM", "PM"));
      case "H", "HH" -> new Digits(Element.HOUR, width);
      case "h", "hh" -> new Digits(Element.HOUR_OF_HALF, width);
      case "m", "mm" -> new Digits(Element.MINUTE, width);
      case "s", "ss" -> new Digits(Element.SECOND, width);
      case "S", "SS", "SSS", "SSSS", "SSSSS", "SSSSSS" -> new Digits(Element.FRACTION, width);
      default ->
          throw unsupported(
              letters,
              pattern,
              "the letters are y, Q, M, d, D, E, a, H, h, m, s and S, and other text goes in quotes");
    };
  }

  static QuernException unsupported(String word, String pattern, String hint) {
    return QueryErrors.unsupported(
        "'" + word + "' is not supported in the date pattern '" + pattern + "'; " + hint);
  }
}
