package dev.quern.state;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Converts durations to and from the microseconds that the state database keeps. */
public final class Micros {
  private Micros() {}

  public static long of(Duration duration) {
    return Math.max(0, TimeUnit.MICROSECONDS.convert(duration));
  }

  public static Duration toDuration(long micros) {
    return Duration.of(micros, ChronoUnit.MICROS);
  }
}
