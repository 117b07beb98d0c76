package dev.quern.model.error;

import java.math.BigDecimal;
import java.time.Duration;

/** Formats the parts of an error message that names a limit. */
public final class LimitText {
  private LimitText() {}

  /** Returns the end of a refusal, which names the key under {@code limits}. */
  public static String key(String name) {
    return " (limits." + name + ")";
  }

  /** Returns a size as the settings would write it. */
  public static String size(long bytes) {
    if (bytes % (1 << 20) == 0) {
      return (bytes >> 20) + " MiB";
    }
    return bytes + " bytes";
  }

  /** Returns a time as the settings would write it. */
  public static String time(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }
}
