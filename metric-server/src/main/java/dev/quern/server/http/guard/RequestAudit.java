package dev.quern.server.http.guard;

import static java.util.Objects.requireNonNullElse;

import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.model.access.Peer;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.http.format.ErrorBody;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import java.util.List;
import java.util.Set;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jboss.resteasy.reactive.server.SimpleResourceInfo;
import org.jspecify.annotations.Nullable;

/** Audits operators' actions, and the refusals of resources. */
public final class RequestAudit {
  private static final String IS_STATEMENT = "audit.statement";
  private static final String IS_ACTION = "audit.action";

  private final AuditRecorder audit;

  RequestAudit(AuditRecorder audit) {
    this.audit = audit;
  }

  /** The query service audits what reaches it. */
  static void leaveToQueryService(RoutingContext request) {
    request.put(IS_STATEMENT, true);
  }

  static Peer peer(RoutingContext request) {
    return Peer.overHttp(request.request().remoteAddress().hostAddress());
  }

  static String line(RoutingContext request) {
    return request.request().method() + " " + request.request().path();
  }

  /**
   * Audits an action as it begins, after {@link RouteGuard}. Its end would be too late: an action
   * goes on if its client hangs up, but no response filter runs then.
   */
  @ServerRequestFilter(priority = Priorities.USER + 2)
  public void began(
      SimpleResourceInfo route, ContainerRequestContext call, RoutingContext request) {
    if (isAction(route, call)) {
      request.put(IS_ACTION, true);
      enter(AuditKind.ADMIN, route, call, request, null);
    }
  }

  @ServerResponseFilter
  public void ended(
      SimpleResourceInfo route,
      ContainerRequestContext call,
      ContainerResponseContext response,
      RoutingContext request) {
    if (!(response.getEntity() instanceof ErrorBody body) || request.get(IS_STATEMENT) != null) {
      return;
    }
    if (request.get(IS_ACTION) != null) {
      enter(AuditKind.ADMIN, route, call, request, body.error());
    } else if (AuditEvent.isRefusal(body.error().code())) {
      enter(AuditKind.REFUSAL, route, call, request, body.error());
    }
  }

  private void enter(
      AuditKind kind,
      SimpleResourceInfo route,
      ContainerRequestContext call,
      RoutingContext request,
      ErrorBody.@Nullable Detail error) {
    var names = call.getUriInfo().getPathParameters();
    String view =
        call.getUriInfo().getPath().startsWith("/api/v1/views/") ? names.getFirst("name") : null;
    String action =
        requireNonNullElse(
            names.getFirst("order"), requireNonNullElse(route.getMethodName(), "request"));
    Actor actor = RequestIdentity.of(request).actor(peer(request));
    AuditEvent event =
        audit
            .event(kind, actor, action, line(request))
            .about(view == null ? List.of() : AuditEvent.Use.only(view, null));
    audit.record(error == null ? event : event.failedWith(error.code(), error.message()));
  }

  /** Counts a route as an action unless it is known to change nothing, so new ones are audited. */
  private static boolean isAction(SimpleResourceInfo route, ContainerRequestContext call) {
    Allowed allowed = route.getResourceClass().getAnnotation(Allowed.class);
    boolean isForViewers = allowed != null && allowed.value().equals(Allowed.VIEWERS);
    return !isForViewers && !Set.of("GET", "HEAD", "OPTIONS").contains(call.getMethod());
  }
}
