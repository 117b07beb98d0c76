package dev.quern.server.metrics;

import static java.util.stream.Collectors.toMap;

import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditLog;
import dev.quern.materializer.BackgroundWork;
import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.MaterializationStatuses;
import dev.quern.materializer.Replica;
import dev.quern.materializer.ReplicaRole;
import dev.quern.materializer.serving.tier.LocalTier;
import dev.quern.model.view.RefreshMode;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.project.LiveProject;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Reports the state of the project, and of each built materialization while it exists. */
public final class StateGauges {
  private final MeterRegistry registry;
  private final MaterializationStatuses statuses;
  private final Clock clock;
  private final LiveProject project;
  private final MultiGauge refreshModes;
  private final MultiGauge failing;
  private volatile Map<String, Long> failingByView = Map.of();
  private final List<Family> families;
  private volatile Map<Tags, MaterializationStatus> built = Map.of();

  private record Family(MultiGauge gauge, ToDoubleFunction<MaterializationStatus> value) {}

  public StateGauges(
      MeterRegistry registry, LiveProject project, MaterializationStatuses statuses, Clock clock) {
    this.registry = registry;
    this.statuses = statuses;
    this.clock = clock;
    this.project = project;
    this.refreshModes =
        MultiGauge.builder("quern.view.refresh.mode")
            .description("1, with what starts the refreshes of a view as a label")
            .register(registry);
    this.failing =
        MultiGauge.builder("quern.view.failing.materializations")
            .description("Materializations, built or not, whose last refresh failed")
            .register(registry);
    this.families =
        List.of(
            family("rows", "Rows stored", status -> (double) status.rows()),
            family("size.bytes", "Bytes stored", status -> (double) status.bytes()),
            family("staleness.seconds", "How far it is behind its sources", this::staleness));
    Gauge.builder("quern.views", () -> project.lastLoaded().views().all().size())
        .description("Views that can be queried")
        .register(registry);
    Gauge.builder("quern.views.broken", () -> project.lastLoaded().brokenViews().size())
        .description("Views whose files do not compile")
        .register(registry);
  }

  /** Counts the entries that the audit log has lost. */
  public void watch(AuditLog auditLog) {
    for (AuditKind kind : AuditKind.values()) {
      FunctionCounter.builder(
              "quern.audit.dropped", auditLog, it -> (double) it.droppedSinceStart(kind))
          .description("Audit entries that could not be written")
          .tag("kind", Labels.of(kind))
          .register(registry);
    }
  }

  public void watch(LocalTier tier, Replica replica, BackgroundWork background) {
    Gauge.builder("quern.local.tier.size", tier::bytes)
        .description("Memory taken by copies of materializations")
        .baseUnit("bytes")
        .register(registry);
    Gauge.builder("quern.leader", () -> replica.role().leads() ? 1 : 0)
        .description("1 on the server that refreshes and advises")
        .register(registry);
    Gauge.builder("quern.state.up", () -> replica.role() == ReplicaRole.CUT_OFF ? 0 : 1)
        .description("0 while the state database cannot be reached")
        .register(registry);
    Gauge.builder("quern.background.paused", () -> background.isPaused() ? 1 : 0)
        .description("1 while background work is paused")
        .register(registry);
  }

  /** Takes a new look at the materializations. */
  public void update() {
    List<MaterializationStatus> all = statuses.all();
    updateViews(all);
    built =
        all.stream()
            .filter(status -> status.asOf() != null)
            .collect(toMap(StateGauges::tags, status -> status, (first, second) -> first));
    for (Family family : families) {
      family
          .gauge()
          .register(
              built.keySet().stream()
                  .<MultiGauge.Row<?>>map(tags -> MultiGauge.Row.of(tags, () -> read(family, tags)))
                  .toList());
    }
  }

  private void updateViews(List<MaterializationStatus> all) {
    failingByView =
        all.stream()
            .filter(status -> status.state() == MaterializationStatus.State.FAILED)
            .collect(Collectors.groupingBy(MaterializationStatus::view, Collectors.counting()));
    var views = project.lastLoaded().views().all();
    refreshModes.register(
        views.stream()
            .<MultiGauge.Row<?>>map(
                view ->
                    MultiGauge.Row.of(Tags.of("view", view.name(), "refresh", trigger(view)), 1))
            .toList());
    failing.register(
        views.stream()
            .map(MetricView::name)
            .<MultiGauge.Row<?>>map(
                view ->
                    MultiGauge.Row.of(
                        Tags.of("view", view), () -> failingByView.getOrDefault(view, 0L)))
            .toList());
  }

  private static String trigger(MetricView view) {
    if (view.refresh() != RefreshMode.AUTO) {
      return "manual";
    }
    return view.definition().materialization().schedule() == null ? "change" : "schedule";
  }

  private double read(Family family, Tags tags) {
    MaterializationStatus status = built.get(tags);
    return status == null ? Double.NaN : family.value().applyAsDouble(status);
  }

  private double staleness(MaterializationStatus status) {
    Instant asOf = status.asOf();
    return asOf == null || status.state() == MaterializationStatus.State.FRESH
        ? 0
        : Duration.between(asOf, clock.instant()).toMillis() / 1000.0;
  }

  private Family family(String name, String help, ToDoubleFunction<MaterializationStatus> value) {
    return new Family(
        MultiGauge.builder("quern.materialization." + name).description(help).register(registry),
        value);
  }

  private static Tags tags(MaterializationStatus status) {
    return Tags.of("view", status.view())
        .and("materialization", status.name())
        .and("origin", Labels.of(status.origin()));
  }
}
