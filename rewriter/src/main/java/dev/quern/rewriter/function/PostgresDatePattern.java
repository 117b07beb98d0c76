package dev.quern.rewriter.function;

import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.DatePattern.Digits;
import dev.quern.rewriter.function.DatePattern.Element;
import dev.quern.rewriter.function.DatePattern.Name;
import dev.quern.rewriter.function.DatePattern.Piece;
import dev.quern.rewriter.function.DatePattern.Text;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the patterns of {@code to_char}, {@code to_date} and {@code to_timestamp}. */
final class PostgresDatePattern {
  /** Lists all of PostgreSQL's pattern words, supported or not. Other letters are plain text. */
  private static final String WORDS =
      "A\\.D\\.|B\\.C\\.|[AP]\\.M\\.|AD|BC|[AP]M|CC|DAY|DY|D{1,3}|FF[1-6]|FX|HH24|HH12|HH|IDDD|ID|IW"
          + "|IY{0,3}|J|MI|MM|MONTH|MON|MS|OF|Q|RM|S{4,5}|SS|TZ[HM]?|US|WW?|Y,YYY|Y{1,4}";

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<prefix>[FT]M|[ft]m)?(?<word>Day|Dy|Month|Mon|"
              + (WORDS + "|" + WORDS.toLowerCase(Locale.ROOT))
              + ")(?<suffix>TH|th|SP)?|(?<stray>[FT]M|[ft]m)|\"(?<quoted>(?:[^\"\\\\]|\\\\.)*+)\"?"
              + "|(?:\\\\(?=\"))?(?<text>.)",
          Pattern.DOTALL);

  private PostgresDatePattern() {}

  static DatePattern forWriting(String pattern) {
    return new DatePattern(pieces(pattern, true));
  }

  /** Parses a pattern for reading. A number needs its full width only if another follows it. */
  static DatePattern forReading(String pattern) {
    List<Piece> pieces = pieces(pattern, false);
    Set<Element> elements = EnumSet.noneOf(Element.class);
    for (int i = 0; i < pieces.size(); i++) {
      if (pieces.get(i) instanceof Digits digits) {
        elements.add(digits.element());
        boolean runsOn = i + 1 < pieces.size() && pieces.get(i + 1) instanceof Digits;
        if (!runsOn && digits.element() != Element.FRACTION) {
          pieces.set(i, new Digits(digits.element(), 1));
        }
      } else if (pieces.get(i) instanceof Name name) {
        elements.add(name.element());
      }
    }
    if (elements.contains(Element.ISO_YEAR) || elements.contains(Element.ISO_WEEK)) {
      if (!elements.equals(EnumSet.of(Element.ISO_YEAR, Element.ISO_WEEK))) {
        throw QueryErrors.unsupported("To read a week, '" + pattern + "' needs just IYYY and IW");
      }
    } else if (elements.contains(Element.YEAR) == elements.contains(Element.YEAR_OF_CENTURY)
        || (elements.contains(Element.HOUR)
            && (elements.contains(Element.HALF_OF_DAY)
                || elements.contains(Element.HOUR_OF_HALF)))) {
      throw QueryErrors.unsupported(
          "To read a time, '" + pattern + "' needs one year, and no HH24 beside HH12 or AM");
    }
    return new DatePattern(pieces);
  }

  private static List<Piece> pieces(String pattern, boolean pads) {
    List<Piece> pieces = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(pattern); token.find(); ) {
      if (token.group("text") != null) {
        pieces.add(new Text(token.group("text")));
      } else if (token.group("quoted") != null) {
        pieces.add(new Text(token.group("quoted").replaceAll("(?s)\\\\(.)", "$1")));
      } else {
        boolean isPlainWord = token.group("word") != null && token.group("suffix") == null;
        Piece field = isPlainWord ? field(token.group("word"), token.group("prefix"), pads) : null;
        if (field == null) {
          throw DatePattern.unsupported(token.group(), pattern, "plain text goes in double quotes");
        }
        pieces.add(field);
      }
    }
    return pieces;
  }

  private static @Nullable Piece field(String word, @Nullable String prefix, boolean pads) {
    String key = word.toUpperCase(Locale.ROOT);
    String full = pads && prefix == null ? "%-9s" : "%s";
    BiFunction<Element, Integer, Piece> digits =
        (element, width) -> new Digits(element, pads && "FM".equalsIgnoreCase(prefix) ? 1 : width);
    return switch (key) {
      case "YYYY" -> digits.apply(Element.YEAR, 4);
      case "YY" -> digits.apply(Element.YEAR_OF_CENTURY, 2);
      case "IYYY" -> digits.apply(Element.ISO_YEAR, 4);
      case "Q" -> digits.apply(Element.QUARTER, 1);
      case "MM" -> digits.apply(Element.MONTH, 2);
      case "IW" -> digits.apply(Element.ISO_WEEK, 2);
      case "WW" -> digits.apply(Element.WEEK_OF_YEAR, 2);
      case "W" -> digits.apply(Element.WEEK_OF_MONTH, 1);
      case "DDD" -> digits.apply(Element.DAY_OF_YEAR, 3);
      case "DD" -> digits.apply(Element.DAY, 2);
      case "D" -> digits.apply(Element.WEEKDAY_FROM_SUNDAY, 1);
      case "ID" -> digits.apply(Element.WEEKDAY, 1);
      case "HH24" -> digits.apply(Element.HOUR, 2);
      case "HH12", "HH" -> digits.apply(Element.HOUR_OF_HALF, 2);
      case "MI" -> digits.apply(Element.MINUTE, 2);
      case "SS" -> digits.apply(Element.SECOND, 2);
      case "MONTH" -> names(Element.MONTH, DatePattern.MONTHS, full, word);
      case "MON" -> names(Element.MONTH, DatePattern.MONTHS, "%.3s", word);
      case "DAY" -> names(Element.WEEKDAY, DatePattern.WEEKDAYS, full, word);
      case "DY" -> names(Element.WEEKDAY, DatePattern.WEEKDAYS, "%.3s", word);
      case "AM", "PM" -> names(Element.HALF_OF_DAY, List.of("Am", "Pm"), "%s", word);
      case "MS" -> new Digits(Element.FRACTION, 3);
      case "US" -> new Digits(Element.FRACTION, 6);
      default -> key.startsWith("FF") ? new Digits(Element.FRACTION, key.charAt(2) - '0') : null;
    };
  }

  private static Piece names(Element element, List<String> names, String format, String word) {
    return Name.of(element, names, name -> inCaseOf(word, format.formatted(name)));
  }

  private static String inCaseOf(String word, String capitalized) {
    if (Character.isUpperCase(word.charAt(1))) {
      return capitalized.toUpperCase(Locale.ROOT);
    }
    return Character.isUpperCase(word.charAt(0))
        ? capitalized
        : capitalized.toLowerCase(Locale.ROOT);
  }
}
