package dev.quern.bi.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code TimeZone} setting. */
final class TimeZones {
  private static final Map<String, String> NAMES =
      ZoneId.getAvailableZoneIds().stream()
          .collect(toUnmodifiableMap(name -> name.toLowerCase(Locale.ROOT), name -> name));
  private static final Map<String, String> FIXED =
      Map.of("est", "EST5", "mst", "MST7", "hst", "HST10", "z", "UTC0");
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(\\.\\d{1,4})?");
  private static final Pattern POSIX =
      Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)?([+-]?)(\\d{1,2})(?::(\\d\\d))?(?::(\\d\\d))?");

  private static final Pattern INTERVAL =
      Pattern.compile("([+-]?)(\\d{1,2})(?::(\\d\\d))?(?::00)?(?: hours?)?");

  private TimeZones() {}

  /** Spells an interval, which counts east of Greenwich, as a zone, which counts west. */
  static String ofInterval(String interval) {
    Matcher offset = INTERVAL.matcher(interval);
    if (!offset.matches()) {
      return interval;
    }
    String sign = offset.group(1).equals("-") ? "+" : "-";
    return sign + offset.group(2) + ":" + requireNonNullElse(offset.group(3), "00");
  }

  static Optional<ZoneId> parse(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (NAMES.containsKey(lower)) {
      return Optional.of(ZoneId.of(NAMES.get(lower)));
    }
    try {
      if (HOURS.matcher(text).matches()) {
        return Optional.of(
            ZoneOffset.ofTotalSeconds((int) Math.round(Double.parseDouble(text) * 3_600)));
      }
      Matcher posix = POSIX.matcher(FIXED.getOrDefault(lower, text));
      if (!posix.matches()) {
        return Optional.empty();
      }
      int seconds =
          3_600 * number(posix.group(2)) + 60 * number(posix.group(3)) + number(posix.group(4));
      // POSIX counts hours west of Greenwich, so GMT+2 is behind it.
      return Optional.of(
          ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? seconds : -seconds));
    } catch (DateTimeException outOfRange) {
      return Optional.empty();
    }
  }

  /** Returns the name that PostgreSQL would show, which {@link #parse} reads back. */
  static String name(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset && !NAMES.containsValue(zone.getId())) {
      return offset.getTotalSeconds() == 0
          ? "UTC"
          : "<" + offset + ">" + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds());
    }
    return zone.getId();
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
