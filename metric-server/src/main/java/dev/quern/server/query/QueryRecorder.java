package dev.quern.server.query;

import dev.quern.history.QueryHistory;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.model.error.QuernException;
import java.time.Clock;
import java.util.function.Supplier;

/** Records statements: in the history if they ran, and in the audit log if only planned. */
public record QueryRecorder(QueryHistory history, QueryListener listener, Clock clock) {
  void ended(QueryRecord query) {
    history.record(query);
    listener.ended(query);
  }

  Explanation explaining(QueryRequest request, Supplier<Explanation> work) {
    Explanation explanation = refusable("explain", request, work);
    history
        .auditLog()
        .record(
            AuditEvent.of(
                    AuditKind.QUERY, clock.instant(), request.actor(), "explain", request.sql())
                .about(AuditEvent.Use.of(explanation.routes()))
                .inQuery(request.id()));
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
        history
            .auditLog()
            .record(
                AuditEvent.of(
                        AuditKind.REFUSAL, clock.instant(), request.actor(), action, request.sql())
                    .failedWith(code, failure.getMessage())
                    .inQuery(request.id()));
        throw failure.inQuery(request.id());
      }
      throw failure;
    }
  }
}
