package dev.quern.server.query;

import dev.quern.history.QueryHistory;
import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.model.error.QuernException;
import dev.quern.server.audit.AuditRecorder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Records statements: in the history if they ran, and in the audit log if only planned.
 *
 * @param listener hears how each statement ended, on the thread that ran it
 */
public record QueryRecorder(
    QueryHistory history, AuditRecorder audit, Consumer<QueryRecord> listener) {

  void ended(QueryRecord query) {
    history.record(query);
    listener.accept(query);
  }

  Explanation explaining(QueryRequest request, Supplier<Explanation> work) {
    Explanation explanation = auditingRefusal("explain", request, work);
    audit.record(
        event(AuditKind.QUERY, "explain", request).about(AuditEvent.Use.of(explanation.routes())));
    return explanation;
  }

  <T> T auditingRefusal(String action, QueryRequest request, Supplier<T> work) {
    try {
      return work.get();
    } catch (QuernException failure) {
      String code = failure.code().name();
      if (!AuditEvent.isRefusal(code)) {
        throw failure;
      }
      audit.record(
          event(AuditKind.REFUSAL, action, request).failedWith(code, failure.getMessage()));
      throw failure.inQuery(request.id());
    }
  }

  private AuditEvent event(AuditKind kind, String action, QueryRequest request) {
    return audit.event(kind, request.actor(), action, request.sql()).inQuery(request.id());
  }
}
