package dev.quern.model.view;

import java.time.Duration;
import java.time.ZoneId;

/**
 * The project's settings that apply to each view that does not state its own.
 *
 * @param maxStalenessIsExplicit whether the project states {@code max_staleness}
 */
public record ViewDefaults(
    Duration maxStaleness, boolean maxStalenessIsExplicit, ZoneId timezone, RefreshMode refresh) {
  public static final ViewDefaults DEFAULT =
      new ViewDefaults(Duration.ofSeconds(10), false, ZoneId.of("UTC"), RefreshMode.AUTO);

  /** Returns these defaults with another time zone. */
  public ViewDefaults in(ZoneId zone) {
    return new ViewDefaults(maxStaleness, maxStalenessIsExplicit, zone, refresh);
  }
}
