package dev.quern.server.http.guard;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.error.QuernException;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.http.format.ErrorResponses;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** Ends a request that no resource gets to see, with the usual error body. */
@Singleton
final class RequestRejector {
  private final ErrorResponses failures = new ErrorResponses();
  private final ObjectMapper json;
  private final AuditRecorder audit;

  RequestRejector(ObjectMapper json, AuditRecorder audit) {
    this.audit = audit;
    this.json = json;
  }

  /** Rejects a client that has not signed in, though it may have tried to under a name. */
  void turnAway(RoutingContext request, @Nullable String name, Throwable failure) {
    if (failure instanceof QuernException why) {
      audit.turnedAway(name, RequestAudit.peer(request), why.code(), why.getMessage());
    }
    send(request, failure);
  }

  void refuse(RoutingContext request, Actor actor, QuernException why) {
    audit.refused(actor, "request", RequestAudit.line(request), why.code(), why.getMessage());
    send(request, why);
  }

  private void send(RoutingContext request, Throwable failure) {
    Response answer =
        failure instanceof QuernException known
            ? failures.known(known)
            : failures.unexpected(failure, request);
    HttpServerResponse response = request.response().setStatusCode(answer.getStatus());
    answer.getStringHeaders().forEach(response::putHeader);
    // An unread body would stall the connection's next request.
    request.request().resume();
    response.end(json.valueToTree(answer.getEntity()).toString());
  }
}
