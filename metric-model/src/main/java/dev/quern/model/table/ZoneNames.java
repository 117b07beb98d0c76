package dev.quern.model.table;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;

/** Reads the name of a time zone, or throws a {@link DateTimeException}. */
public final class ZoneNames {
  private static final Map<String, String> ABBREVIATIONS =
      Map.of(
          "EST", "-05:00", "EDT", "-04:00", "CST", "-06:00", "CDT", "-05:00", "MST", "-07:00",
          "MDT", "-06:00", "PST", "-08:00", "PDT", "-07:00");

  /** The zone database gives these daylight time, but PostgreSQL reads them as fixed offsets. */
  private static final Map<String, String> WINTER_TIMES =
      Map.of("WET", "Z", "CET", "+01:00", "MET", "+01:00", "EET", "+02:00");

  private ZoneNames() {}

  /** Reads a name as Spark does: PST is Los Angeles, and UTC+2 is two hours east. */
  public static ZoneId ofSpark(String name) {
    return read(ZoneId.SHORT_IDS.getOrDefault(name.toUpperCase(Locale.ROOT), name));
  }

  /** Reads a timestamp's zone: PST is a fixed offset, +02 is east, and UTC+2 is west. */
  public static ZoneId ofPostgres(String name) {
    ZoneId zone = read(WINTER_TIMES.getOrDefault(name.toUpperCase(Locale.ROOT), name));
    return name.matches("[A-Za-z]+[+-][\\d:]+") ? reversed(zone) : zone;
  }

  /** Reads a name as {@code AT TIME ZONE} does, where +02 is two hours west too. */
  public static ZoneId ofPosix(String name) {
    return name.matches("[+-].*") ? reversed(read(name)) : ofPostgres(name);
  }

  private static ZoneId reversed(ZoneId zone) {
    return zone.normalized() instanceof ZoneOffset offset
        ? ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds())
        : zone;
  }

  private static ZoneId read(String name) {
    if (name.matches("[+-].*")) {
      return ZoneOffset.of(name.replaceFirst("^(.)(\\d:)", "$10$2"));
    }
    return ZoneId.of(
        ZoneId.getAvailableZoneIds().stream()
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name.toUpperCase(Locale.ROOT)),
        ABBREVIATIONS);
  }
}
