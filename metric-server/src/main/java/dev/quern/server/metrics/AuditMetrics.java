package dev.quern.server.metrics;

import dev.quern.history.auditlog.AuditKind;
import dev.quern.materializer.Materializer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;

/** Shows whether the audit trail is whole. */
public final class AuditMetrics {
  private AuditMetrics() {}

  public static void register(MeterRegistry registry, Materializer materializer) {
    for (AuditKind kind : AuditKind.values()) {
      FunctionCounter.builder(
              "quern.audit.dropped", materializer, it -> (double) it.droppedFromAudit(kind))
          .description("Audit entries that could not be written")
          .tag("kind", Labels.of(kind))
          .register(registry);
    }
  }
}
