package dev.quern.server.metrics;

import dev.quern.model.error.ErrorCode;
import dev.quern.server.engine.Availability;
import dev.quern.server.engine.WarehouseHealth;
import dev.quern.warehouse.Work;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;

/** Reports whether the warehouse answers, and how its calls fail. */
public record WarehouseMetrics(MeterRegistry registry) {

  public void watch(WarehouseHealth health) {
    Gauge.builder(
            "quern.warehouse.up", () -> health.lastKnown().state() == Availability.State.UP ? 1 : 0)
        .description("0 while the warehouse is known to be down or slow")
        .register(registry);
  }

  public void failed(Work.Purpose purpose, ErrorCode code) {
    Counter.builder("quern.warehouse.errors")
        .description("Failed calls to the warehouse")
        .tags("purpose", Labels.of(purpose), "code", code.name())
        .register(registry)
        .increment();
  }
}
