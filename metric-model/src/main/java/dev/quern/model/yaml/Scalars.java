package dev.quern.model.yaml;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads flags, choices, counts, time zones and sizes. Bad text throws {@link InvalidValue}. */
public final class Scalars {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,18})?) *(?:([kmgtp])(i?))?b");

  private Scalars() {}

  public static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new InvalidValue("expected true or false");
    };
  }

  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    List<String> names =
        Arrays.stream(type.getEnumConstants()).map(e -> e.name().toLowerCase(Locale.ROOT)).toList();
    return type.getEnumConstants()[names.indexOf(oneOf(text, names))];
  }

  /** Returns the text in lower case, in which it must be one of the words. */
  static String oneOf(String text, List<String> words) {
    String word = text.toLowerCase(Locale.ROOT);
    if (!words.contains(word)) {
      throw new InvalidValue("expected one of " + String.join(", ", words));
    }
    return word;
  }

  public static int count(String text) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) == 0) {
      throw new InvalidValue("expected a whole number from 1 to 999999999");
    }
    return Integer.parseInt(text);
  }

  public static ZoneId zone(String text) {
    String id =
        ZoneId.getAvailableZoneIds().stream()
            .filter(text::equalsIgnoreCase)
            .findFirst()
            .orElse(text);
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw new InvalidValue("expected a time zone such as UTC or Europe/Paris");
    }
  }

  /** Reads a size such as {@code 5GB} or {@code 8 MiB}, or returns empty if the text is none. */
  public static Optional<Long> bytes(String text) {
    Matcher match = SIZE.matcher(text.equals("0") ? "0b" : text.toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      return Optional.empty();
    }
    BigDecimal amount = new BigDecimal(match.group(1));
    if (match.group(2) != null) {
      BigDecimal step = BigDecimal.valueOf(match.group(3).isEmpty() ? 1000 : 1024);
      amount = amount.multiply(step.pow("kmgtp".indexOf(match.group(2)) + 1));
    }
    return Optional.of(amount.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }
}
