package dev.quern.materializer.serving.freshness;

import dev.quern.rewriter.view.MetricView;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks which views were lately loaded, queried or refreshed. Only their sources are polled. */
public final class ViewActivity {
  private static final Duration IDLE_AFTER = Duration.ofMinutes(15);

  private final Clock clock;
  private final Map<String, Instant> lastUse = new ConcurrentHashMap<>();

  public ViewActivity(Clock clock) {
    this.clock = clock;
  }

  public void touch(MetricView view) {
    lastUse.put(view.name(), clock.instant());
  }

  public boolean isActive(MetricView view) {
    Instant last = lastUse.get(view.name());
    return last != null && clock.instant().isBefore(last.plus(IDLE_AFTER));
  }
}
