package dev.quern.model.yaml;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations such as {@code 0}, {@code 500ms}, {@code 1h30m} and {@code 6 hours}. */
public final class Durations {
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Pattern PART = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) *([a-z]++) *");

  private Durations() {}

  public static Duration parse(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(lower);
    BigDecimal nanos = BigDecimal.ZERO;
    int position = 0;
    do {
      if (!part.region(position, lower.length()).lookingAt()) {
        throw new InvalidValue("expected a duration with its unit, such as 30s, 1h30m or 6 hours");
      }
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2)).toNanos());
      nanos = nanos.add(new BigDecimal(part.group(1)).multiply(unit));
      position = part.end();
    } while (position < lower.length());
    if (nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
      throw new InvalidValue("expected a duration of at most 100 years");
    }
    return Duration.ofNanos(nanos.longValue());
  }

  public static Duration positive(String text) {
    Duration duration = parse(text);
    if (duration.isZero()) {
      throw new InvalidValue("expected a duration above zero");
    }
    return duration;
  }

  private static Duration unit(String name) {
    return switch (name) {
      case "ms", "millisecond", "milliseconds" -> Duration.ofMillis(1);
      case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      case "w", "week", "weeks" -> Duration.ofDays(7);
      default ->
          throw new InvalidValue(
              "expected a duration in ms, seconds, minutes, hours, days or weeks");
    };
  }
}
