package dev.quern.server.metrics;

import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Lane;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;

/** Reports how many queries run and wait in each lane. Refusals count among the other errors. */
public record AdmissionMetrics(MeterRegistry registry) {

  public void watch(Admission admission) {
    for (Lane lane : Lane.values()) {
      Gauge.builder("quern.running.queries", () -> admission.running(lane))
          .description("Queries that use the engine")
          .tag("lane", Labels.of(lane))
          .register(registry);
      Gauge.builder("quern.queued.queries", () -> admission.queued(lane))
          .description("Queries that wait for their turn")
          .tag("lane", Labels.of(lane))
          .register(registry);
    }
  }

  public void waited(Lane lane, Duration time) {
    Timer.builder("quern.queue.wait")
        .description("Waits of the queries that had to wait")
        .tag("lane", Labels.of(lane))
        .register(registry)
        .record(time);
  }
}
