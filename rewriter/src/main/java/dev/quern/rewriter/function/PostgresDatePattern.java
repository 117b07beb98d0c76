package dev.quern.rewriter.function;

import dev.quern.model.error.QuernException;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.DatePattern.Digits;
import dev.quern.rewriter.function.DatePattern.Element;
import dev.quern.rewriter.function.DatePattern.Name;
import dev.quern.rewriter.function.DatePattern.Piece;
import dev.quern.rewriter.function.DatePattern.Text;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  private static final Map<String, Digits> NUMBERS =
      Map.ofEntries(
          Map.entry("YYYY", new Digits(Element.YEAR, 4)),
          Map.entry("YY", new Digits(Element.YEAR_OF_CENTURY, 2)),
          Map.entry("IYYY", new Digits(Element.ISO_YEAR, 4)),
          Map.entry("Q", new Digits(Element.QUARTER, 1)),
          Map.entry("MM", new Digits(Element.MONTH, 2)),
          Map.entry("IW", new Digits(Element.ISO_WEEK, 2)),
          Map.entry("WW", new Digits(Element.WEEK_OF_YEAR, 2)),
          Map.entry("W", new Digits(Element.WEEK_OF_MONTH, 1)),
          Map.entry("DDD", new Digits(Element.DAY_OF_YEAR, 3)),
          Map.entry("DD", new Digits(Element.DAY, 2)),
          Map.entry("D", new Digits(Element.WEEKDAY_FROM_SUNDAY, 1)),
          Map.entry("ID", new Digits(Element.WEEKDAY, 1)),
          Map.entry("HH24", new Digits(Element.HOUR, 2)),
          Map.entry("HH12", new Digits(Element.HOUR_OF_HALF, 2)),
          Map.entry("HH", new Digits(Element.HOUR_OF_HALF, 2)),
          Map.entry("MI", new Digits(Element.MINUTE, 2)),
          Map.entry("SS", new Digits(Element.SECOND, 2)));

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
        String written = token.group();
        pieces.add(field(token, pads).orElseThrow(() -> unsupportedWord(written, pattern)));
      }
    }
    return pieces;
  }

  private static Optional<Piece> field(Matcher token, boolean pads) {
    String word = token.group("word");
    if (word == null || token.group("suffix") != null) {
      return Optional.empty();
    }
    String key = word.toUpperCase(Locale.ROOT);
    String prefix = token.group("prefix");
    Digits digits = NUMBERS.get(key);
    if (digits != null) {
      return Optional.of(
          pads && "FM".equalsIgnoreCase(prefix) ? new Digits(digits.element(), 1) : digits);
    }
    String full = pads && prefix == null ? "%-9s" : "%s";
    return Optional.ofNullable(
        switch (key) {
          case "MONTH" -> names(Element.MONTH, List.of(Month.values()), full, word);
          case "MON" -> names(Element.MONTH, List.of(Month.values()), "%.3s", word);
          case "DAY" -> names(Element.WEEKDAY, List.of(DayOfWeek.values()), full, word);
          case "DY" -> names(Element.WEEKDAY, List.of(DayOfWeek.values()), "%.3s", word);
          case "AM", "PM" -> names(Element.HALF_OF_DAY, List.of("AM", "PM"), "%s", word);
          case "MS" -> new Digits(Element.FRACTION, 3);
          case "US" -> new Digits(Element.FRACTION, 6);
          default ->
              key.startsWith("FF") ? new Digits(Element.FRACTION, key.charAt(2) - '0') : null;
        });
  }

  private static Piece names(Element element, List<?> capitals, String format, String word) {
    return new Name(
        element,
        capitals.stream()
            .map(name -> inCaseOf(word, String.format(Locale.ROOT, format, name)))
            .toList());
  }

  private static String inCaseOf(String word, String capitals) {
    if (Character.isUpperCase(word.charAt(1))) {
      return capitals;
    }
    String lower = capitals.toLowerCase(Locale.ROOT);
    return Character.isUpperCase(word.charAt(0)) ? capitals.charAt(0) + lower.substring(1) : lower;
  }

  private static QuernException unsupportedWord(String word, String pattern) {
    return QueryErrors.unsupported(
        "'"
            + word
            + "' is not supported in the date pattern '"
            + pattern
            + "'; plain text goes in double quotes");
  }
}
