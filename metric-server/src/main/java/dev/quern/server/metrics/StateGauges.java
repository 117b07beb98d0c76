package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;
import static java.util.stream.Collectors.toMap;

import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.MaterializationStatuses;
import dev.quern.model.view.RefreshMode;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.project.LiveProject;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reports the state of the project, and of each built materialization while it exists. */
public final class StateGauges {
  private final LiveProject project;
  private final MaterializationStatuses statuses;
  private final Clock clock;
  private final MultiGauge refreshModes;
  private final MultiGauge failing;
  private final MultiGauge rows;
  private final MultiGauge bytes;
  private final MultiGauge staleness;
  private volatile Map<String, Long> failingByView = Map.of();
  private volatile Map<Tags, MaterializationStatus> built = Map.of();

  public StateGauges(
      Meters meters, LiveProject project, MaterializationStatuses statuses, Clock clock) {
    this.project = project;
    this.statuses = statuses;
    this.clock = clock;
    refreshModes =
        meters.multiGauge(
            "quern.view.refresh.mode", "1, with what starts the refreshes of a view as a label");
    failing =
        meters.multiGauge(
            "quern.view.failing.materializations",
            "Materializations, built or not, whose last refresh failed");
    rows = meters.multiGauge("quern.materialization.rows", "Rows stored");
    bytes = meters.multiGauge("quern.materialization.size.bytes", "Bytes stored");
    staleness =
        meters.multiGauge(
            "quern.materialization.staleness.seconds", "How far it is behind its sources");
    meters.gauge(
        "quern.views",
        "Views that can be queried",
        () -> project.lastLoaded().views().all().size());
    meters.gauge(
        "quern.views.broken",
        "Views whose files do not compile",
        () -> project.lastLoaded().brokenViews().size());
  }

  /** Takes a new look at the materializations. */
  public void update() {
    List<MaterializationStatus> all = statuses.all();
    failingByView =
        all.stream()
            .filter(status -> status.state() == MaterializationStatus.State.FAILED)
            .collect(Collectors.groupingBy(MaterializationStatus::view, Collectors.counting()));
    List<Row<?>> modes = new ArrayList<>();
    List<Row<?>> failures = new ArrayList<>();
    for (MetricView view : project.lastLoaded().views().stars()) {
      String name = view.name();
      modes.add(Row.of(Tags.of("view", name, "refresh", trigger(view)), 1));
      failures.add(Row.of(Tags.of("view", name), () -> failingByView.getOrDefault(name, 0L)));
    }
    refreshModes.register(modes);
    failing.register(failures);
    built =
        all.stream()
            .filter(status -> status.asOf() != null)
            .collect(toMap(StateGauges::tags, status -> status, (first, second) -> first));
    rows.register(forEachBuilt(MaterializationStatus::rows));
    bytes.register(forEachBuilt(MaterializationStatus::bytes));
    staleness.register(forEachBuilt(this::secondsBehind));
  }

  /** A series outlives the update that registered it, so it looks its status up on each scrape. */
  private List<Row<?>> forEachBuilt(Function<MaterializationStatus, Number> value) {
    Function<Tags, Number> read =
        tags -> Optional.ofNullable(built.get(tags)).map(value).orElse(Double.NaN);
    return built.keySet().stream()
        .<Row<?>>map(tags -> Row.of(tags, () -> read.apply(tags)))
        .toList();
  }

  private static String trigger(MetricView view) {
    if (view.refresh() != RefreshMode.AUTO) {
      return "manual";
    }
    return view.definition().materialization().schedule() == null ? "change" : "schedule";
  }

  private double secondsBehind(MaterializationStatus status) {
    Instant asOf = status.asOf();
    return asOf == null || status.state() == MaterializationStatus.State.FRESH
        ? 0
        : Duration.between(asOf, clock.instant()).toMillis() / 1000.0;
  }

  private static Tags tags(MaterializationStatus status) {
    return Tags.of(
        "view", status.view(), "materialization", status.name(), "origin", label(status.origin()));
  }
}
