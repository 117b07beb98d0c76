package dev.quern.server.metrics;

import static dev.quern.server.metrics.Meters.label;

import dev.quern.history.auditlog.AuditKind;
import dev.quern.materializer.MaterializerServices;
import dev.quern.materializer.ReplicaRole;
import dev.quern.model.error.ErrorCode;
import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Lane;
import dev.quern.server.engine.Availability;
import dev.quern.server.engine.WarehouseHealth;
import dev.quern.server.query.ResultCache;
import dev.quern.warehouse.Work;
import java.time.Duration;
import java.util.List;

/** Reports the load and health of the server's parts. Each value is read when it is scraped. */
public record ServerMetrics(Meters meters) {
  public void watch(Admission admission) {
    for (Lane lane : Lane.values()) {
      String[] tags = {"lane", label(lane)};
      meters.gauge(
          "quern.running.queries",
          "Queries that use the engine",
          () -> admission.running(lane),
          tags);
      meters.gauge(
          "quern.queued.queries",
          "Queries that wait for their turn",
          () -> admission.queued(lane),
          tags);
    }
  }

  public void watch(ResultCache cache) {
    meters.total(
        "quern.cache.hits", "Queries answered from the result cache", cache, ResultCache::hits);
    meters.total(
        "quern.cache.misses",
        "Queries that looked in the result cache and then ran",
        cache,
        ResultCache::misses);
    meters.gauge("quern.cache.size.bytes", "Estimated heap use of the result cache", cache::bytes);
  }

  public void watch(WarehouseHealth health) {
    meters.gauge(
        "quern.warehouse.up",
        "0 while the warehouse is known to be down or slow",
        () -> health.lastKnown().state() == Availability.State.UP ? 1 : 0);
  }

  public void watch(MaterializerServices services) {
    for (AuditKind kind : AuditKind.values()) {
      meters.total(
          "quern.audit.dropped",
          "Audit entries that could not be written",
          services.history().auditLog(),
          log -> log.droppedSinceStart(kind),
          "kind",
          label(kind));
    }
    meters.gauge(
        "quern.local.tier.size.bytes",
        "Memory taken by copies of materializations",
        services.localTier()::bytes);
    meters.gauge(
        "quern.leader",
        "1 on the server that refreshes and advises",
        () -> services.replica().role().leads() ? 1 : 0);
    meters.gauge(
        "quern.state.up",
        "0 while the state database cannot be reached",
        () -> services.replica().role() == ReplicaRole.CUT_OFF ? 0 : 1);
    meters.gauge(
        "quern.background.paused",
        "1 while background work is paused",
        () -> services.background().isPaused() ? 1 : 0);
  }

  public void queryWaited(Lane lane, Duration time) {
    String help = "Waits of the queries that had to wait";
    meters.timer("quern.queue.wait", help, List.of(), "lane", label(lane)).record(time);
  }

  public void warehouseFailed(Work.Purpose purpose, ErrorCode code) {
    String[] tags = {"purpose", label(purpose), "code", code.name()};
    meters.counter("quern.warehouse.errors", "Failed calls to the warehouse", tags).increment();
  }
}
