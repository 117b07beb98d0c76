package dev.quern.server.http.body;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Writes durations as the API gives them: in milliseconds, to the microsecond. */
final class Millis {
  private Millis() {}

  static BigDecimal of(Duration duration) {
    return BigDecimal.valueOf(TimeUnit.MICROSECONDS.convert(duration), 3);
  }
}
