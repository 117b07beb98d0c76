package dev.quern.server.http.guard;

import dev.quern.model.access.Identity;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ResourceInfo;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Enforces each resource method's {@link Allowed}, before the body is read. */
public final class RouteGuard {
  @ServerRequestFilter
  public void check(ResourceInfo route, RoutingContext request) {
    Allowed allowed = route.getResourceMethod().getAnnotation(Allowed.class);
    if (allowed == null) {
      allowed = route.getResourceClass().getAnnotation(Allowed.class);
    }
    RequestIdentity.of(request).require(allowed == null ? Identity.ADMIN : allowed.value());
  }
}
