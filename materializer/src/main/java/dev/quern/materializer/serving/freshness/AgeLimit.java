package dev.quern.materializer.serving.freshness;

import dev.quern.model.view.MaterializationPolicy;
import dev.quern.rewriter.view.MetricView;
import java.time.Duration;
import java.time.Instant;

/**
 * Decides how old a view's stored answers may be when a source has no version. The default {@code
 * max_staleness} does not count: nobody chose it, and no check would stand behind it.
 */
public final class AgeLimit {
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);
  private static final Duration RELAXED_INTERVAL = Duration.ofHours(1);

  private AgeLimit() {}

  /** Tells whether the view accepts stored answers on their age alone. */
  public static boolean isStated(MetricView view) {
    return isRelaxed(view) || hasBound(view);
  }

  public static boolean admits(MetricView view, Instant asOf, SourceMonitor monitor) {
    return isRelaxed(view) || (hasBound(view) && monitor.isWithin(asOf, view.maxStaleness()));
  }

  /** Returns the time from the end of one refresh to the start of the next. */
  public static Duration refreshInterval(MetricView view) {
    if (!hasBound(view)) {
      return RELAXED_INTERVAL;
    }
    Duration half = view.maxStaleness().dividedBy(2);
    return half.compareTo(SHORTEST_INTERVAL) < 0 ? SHORTEST_INTERVAL : half;
  }

  public static boolean isRelaxed(MetricView view) {
    return view.definition().materialization().mode() == MaterializationPolicy.Mode.RELAXED;
  }

  private static boolean hasBound(MetricView view) {
    return (view.definition().overrides().maxStaleness() != null
            || view.defaults().maxStalenessIsExplicit())
        && !view.maxStaleness().isZero();
  }
}
