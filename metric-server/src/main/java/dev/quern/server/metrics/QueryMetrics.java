package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;

import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.RejectionCode;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts and times queries. No label takes its value from a request. */
public final class QueryMetrics implements Consumer<QueryRecord> {
  private static final List<Integer> BUCKET_MILLIS =
      List.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 60_000);

  private record Series<T>(String view, T label) {}

  private record Timing(Route.@Nullable Kind route, boolean cached) {}

  private final Meters meters;

  // Finding a meter in the registry takes longer than answering from the cache.
  private final Map<Series<Route.Kind>, Counter> routes = new ConcurrentHashMap<>();
  private final Map<Series<RejectionCode>, Counter> rejections = new ConcurrentHashMap<>();
  private final Map<Timing, Timer> durations = new ConcurrentHashMap<>();

  public QueryMetrics(Meters meters) {
    this.meters = meters;
    // Prometheus cannot see a rise in a series that begins with it.
    Arrays.stream(ErrorCode.values()).forEach(this::errorCounters);
  }

  @Override
  public void accept(QueryRecord query) {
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
    String blame = label(code.blame());
    return List.of(
        meters.counter("quern.query.errors", "Failed statements", "code", code.name()),
        meters.counter(
            "quern.query.failures", "Failed statements, by who can fix them", "blame", blame));
  }

  private Counter routeCounter(Series<Route.Kind> series) {
    String[] tags = {"view", series.view(), "route", label(series.label())};
    return meters.counter("quern.queries", "Aggregations answered", tags);
  }

  private Counter rejectionCounter(Series<RejectionCode> series) {
    String[] tags = {"view", series.view(), "code", series.label().name()};
    return meters.counter("quern.rejections", "Materializations passed over", tags);
  }

  private Timer timer(Timing timing) {
    String route = timing.route() == null ? "none" : label(timing.route());
    String[] tags = {"route", route, "cached", Boolean.toString(timing.cached())};
    String help = "Time to answer a statement, by its dearest route";
    return meters.timer("quern.query.duration", help, BUCKET_MILLIS, tags);
  }
}
