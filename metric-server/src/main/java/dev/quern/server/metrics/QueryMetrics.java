package dev.quern.server.metrics;

import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.query.QueryListener;
import dev.quern.server.query.ResultCache;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Counts and times queries. No label takes its value from a request. */
public final class QueryMetrics implements QueryListener {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Series<T>(String view, T label) {}

  private record Timing(Route.@Nullable Kind route, boolean cached) {}

  private final MeterRegistry registry;

  // Finding a meter in the registry takes longer than answering from the cache.
  private final Map<Series<Route.Kind>, Counter> routes = new ConcurrentHashMap<>();
  private final Map<Series<RejectionCode>, Counter> rejections = new ConcurrentHashMap<>();
  private final Map<Timing, Timer> durations = new ConcurrentHashMap<>();

  public QueryMetrics(MeterRegistry registry) {
    this.registry = registry;
    // Prometheus cannot see a rise in a series that begins with it.
    Arrays.stream(ErrorCode.values()).forEach(this::errorCounters);
  }

  public void watch(ResultCache cache) {
    FunctionCounter.builder("quern.cache.hits", cache, it -> (double) it.stats().hitCount())
        .description("Queries answered from the result cache")
        .register(registry);
    FunctionCounter.builder("quern.cache.misses", cache, it -> (double) it.stats().missCount())
        .description("Queries that looked in the result cache and then ran")
        .register(registry);
    Gauge.builder("quern.cache.size", cache::bytes)
        .description("Estimated heap use of the result cache")
        .baseUnit("bytes")
        .register(registry);
  }

  @Override
  public void ended(QueryRecord query) {
    ErrorCode code = query.code();
    if (code != null) {
      errorCounters(code).forEach(Counter::increment);
      return;
    }

    Route.Kind dearest = null;
    for (ServedRoute served : query.routes()) {
      Route route = served.route();
      String view = route.query().view().name();
      routes.computeIfAbsent(new Series<>(view, route.kind()), this::routeCounter).increment();
      for (Rejection rejection : route.rejected()) {
        rejections
            .computeIfAbsent(new Series<>(view, rejection.code()), this::rejectionCounter)
            .increment();
      }
      // Kinds of route are declared cheapest first.
      dearest = dearest == null || route.kind().compareTo(dearest) > 0 ? route.kind() : dearest;
    }
    durations
        .computeIfAbsent(new Timing(dearest, query.cached()), this::timer)
        .record(query.duration());
  }

  private List<Counter> errorCounters(ErrorCode code) {
    return List.of(
        Counter.builder("quern.query.errors")
            .description("Failed statements")
            .tag("code", code.name())
            .register(registry),
        Counter.builder("quern.query.failures")
            .description("Failed statements, by who can fix them")
            .tag("blame", Labels.of(code.blame()))
            .register(registry));
  }

  private Counter routeCounter(Series<Route.Kind> series) {
    return Counter.builder("quern.queries")
        .description("Aggregations answered")
        .tags("view", series.view(), "route", Labels.of(series.label()))
        .register(registry);
  }

  private Counter rejectionCounter(Series<RejectionCode> series) {
    return Counter.builder("quern.rejections")
        .description("Materializations passed over")
        .tags("view", series.view(), "code", series.label().name())
        .register(registry);
  }

  private Timer timer(Timing timing) {
    Route.Kind route = timing.route();
    return Timer.builder("quern.query.duration")
        .description("Time to answer a statement, by its dearest route")
        .tag("route", route == null ? "none" : Labels.of(route))
        .tag("cached", Boolean.toString(timing.cached()))
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }
}
