package dev.quern.server.query;

import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.materializer.Materializer;
import dev.quern.model.error.QuernException;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;

/** Audits statements that are only planned, and so never reach the history. */
record PlanningAudit(Materializer materializer, Clock clock) {
  Explanation explaining(QueryRequest request, Supplier<Explanation> work) {
    Explanation explanation = refusable("explain", request, work);
    List<AuditEvent.Use> views =
        explanation.routes().stream()
            .map(served -> AuditEvent.Use.of(served.route().query().view().definition()))
            .toList();
    materializer.record(
        new AuditEvent(
            AuditKind.QUERY,
            clock.instant(),
            request.actor(),
            "explain",
            views,
            request.sql(),
            null,
            null,
            request.id()));
    return explanation;
  }

  /** Drivers describe most statements before they run them, so only a refusal is an event. */
  <T> T describing(QueryRequest request, Supplier<T> work) {
    return refusable("describe", request, work);
  }

  private <T> T refusable(String action, QueryRequest request, Supplier<T> work) {
    try {
      return work.get();
    } catch (QuernException failure) {
      String code = failure.code().name();
      if (AuditEvent.isRefusal(code)) {
        materializer.record(
            new AuditEvent(
                AuditKind.REFUSAL,
                clock.instant(),
                request.actor(),
                action,
                List.of(),
                request.sql(),
                code,
                failure.getMessage(),
                request.id()));
        throw failure.inQuery(request.id());
      }
      throw failure;
    }
  }
}
