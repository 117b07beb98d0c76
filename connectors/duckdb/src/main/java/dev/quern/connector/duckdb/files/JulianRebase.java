package dev.quern.connector.duckdb.files;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.TimeZone;

/**
 * Corrects old dates and times from writers that use the Julian calendar. Spark 2, Hive and Spark's
 * legacy mode use it before 15 October 1582, and ignore local mean time before 1900.
 *
 * @param zone the writer's time zone
 */
record JulianRebase(ZoneId zone) {
  private static final long GREGORIAN_START = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final Instant ZONES_START = Instant.parse("1900-01-01T00:00:00Z");

  /** Counts the days from 1 March of the Julian year 0 to 1970. March puts leap days last. */
  private static final long DAYS_TO_EPOCH = 719_470;

  private static final long DAYS_PER_CENTURY = 36_525;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  static String date(String sql) {
    return "(" + sql + " + CAST(" + shift("(" + sql + " - DATE '1970-01-01')") + " AS INTEGER))";
  }

  /** Returns SQL that corrects a timestamp in UTC, and drops its zone if it has one. */
  String timestamp(String sql) {
    String micros = "epoch_us(" + sql + ")";
    long oldOffset = TimeZone.getTimeZone(zone).getOffset(Long.MIN_VALUE / 2) * 1_000L;
    String clock = "(" + micros + " + " + oldOffset + ")";
    String local =
        "(%s + %s * %s)"
            .formatted(
                clock, shift("floor(" + clock + " / " + MICROS_PER_DAY + ")"), MICROS_PER_DAY);
    return "make_timestamp(CASE WHEN %1$s < %2$s THEN %3$s - %4$s ELSE %1$s END)"
        .formatted(
            micros, ZONES_START.getEpochSecond() * MICROS_PER_SECOND, local, offsetAt(local));
  }

  /** The calendars agree in the third century, and drift by a day in three out of four. */
  private static String shift(String day) {
    String century = "floor((%s + %s) / %s)".formatted(day, DAYS_TO_EPOCH, DAYS_PER_CENTURY);
    return "CASE WHEN %1$s < %2$s THEN CAST(2 - %3$s + floor(%3$s / 4) AS BIGINT) ELSE 0 END"
        .formatted(day, GREGORIAN_START, century);
  }

  private String offsetAt(String local) {
    ZoneRules rules = zone.getRules();
    String offset = microsOf(rules.getOffset(Instant.MIN));
    for (ZoneOffsetTransition change : rules.getTransitions()) {
      if (change.getInstant().isBefore(ZONES_START)) {
        LocalDateTime from =
            change.isGap() ? change.getDateTimeAfter() : change.getDateTimeBefore();
        offset =
            "CASE WHEN %s >= %s THEN %s ELSE %s END"
                .formatted(
                    local,
                    from.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND,
                    microsOf(change.getOffsetAfter()),
                    offset);
      }
    }
    return offset;
  }

  private static String microsOf(ZoneOffset offset) {
    return "(" + offset.getTotalSeconds() * MICROS_PER_SECOND + ")";
  }
}
