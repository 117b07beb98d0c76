package dev.quern.warehouse;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What some work cost the engine. CPU time and bytes are zero unless the engine reports them.
 *
 * @param time how long Quern waited for the engine
 */
public record Cost(Duration time, Duration cpu, long bytesScanned) {
  public static final Cost NONE = of(Duration.ZERO);

  public static Cost of(Duration time) {
    return new Cost(time, Duration.ZERO, 0);
  }

  public Cost plus(Cost other) {
    return new Cost(time.plus(other.time), cpu.plus(other.cpu), bytesScanned + other.bytesScanned);
  }

  public Cost minus(Cost other) {
    return new Cost(
        time.minus(other.time), cpu.minus(other.cpu), bytesScanned - other.bytesScanned);
  }

  /** Returns one of so many equal shares. */
  public Cost sharedBy(int shares) {
    return new Cost(share(time, shares), share(cpu, shares), bytesScanned / shares);
  }

  /** Avoids {@link Duration#dividedBy}, whose BigDecimal is too slow for every query. */
  public static Duration share(Duration whole, int shares) {
    return shares == 1 ? whole : Duration.ofNanos(TimeUnit.NANOSECONDS.convert(whole) / shares);
  }
}
