package dev.quern.server.metrics;

import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditLog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;

/** Counts the entries that the audit log has lost. */
public final class AuditMetrics {
  private AuditMetrics() {}

  public static void register(MeterRegistry registry, AuditLog auditLog) {
    for (AuditKind kind : AuditKind.values()) {
      FunctionCounter.builder(
              "quern.audit.dropped", auditLog, it -> (double) it.droppedSinceStart(kind))
          .description("Audit entries that could not be written")
          .tag("kind", Labels.of(kind))
          .register(registry);
    }
  }
}
