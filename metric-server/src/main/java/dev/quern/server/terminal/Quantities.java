package dev.quern.server.terminal;

import java.time.Duration;
import java.util.Locale;

/** Formats counts, sizes and times for people, the same way in every locale. */
public final class Quantities {
  private static final String[] SIZE_UNITS = {"kB", "MB", "GB", "TB"};

  private Quantities() {}

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Formats a count with a regular noun: "1 row", "2 rows". */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String queries(long count) {
    return count(count) + (count == 1 ? " query" : " queries");
  }

  public static String bytes(long bytes) {
    double size = bytes / 1000.0;
    int unit = 0;
    for (; size >= 1000 && unit < SIZE_UNITS.length - 1; unit++) {
      size /= 1000;
    }
    return tenths(size) + " " + SIZE_UNITS[unit];
  }

  public static String millis(Duration time) {
    return tenths(time.toNanos() / 1e6) + " ms";
  }

  /** Formats a time in milliseconds if it is under a second, and otherwise in seconds. */
  public static String time(Duration time) {
    return time.abs().toSeconds() == 0 ? millis(time) : tenths(time.toNanos() / 1e9) + " s";
  }

  public static String tenths(double value) {
    return String.format(Locale.ROOT, "%,.1f", value);
  }
}
