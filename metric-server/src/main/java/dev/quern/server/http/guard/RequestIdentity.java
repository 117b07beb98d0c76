package dev.quern.server.http.guard;

import static java.util.Objects.requireNonNullElse;

import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Identity;
import dev.quern.model.access.Peer;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.auth.Authorizer;
import dev.quern.server.auth.Credential;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who sent a request, and the viewer that it names. */
record RequestIdentity(Credential credential, @Nullable String viewer, Authorizer authorizer) {
  private static final String KEY = RequestIdentity.class.getName();

  static RequestIdentity of(RoutingContext request) {
    RequestIdentity identity = request.get(KEY);
    if (identity == null) {
      throw new QuernException(ErrorCode.UNAUTHENTICATED, "sign in first");
    }
    return identity;
  }

  void attachTo(RoutingContext request) {
    request.put(KEY, this);
  }

  void require(String role) {
    Set<String> roles = authorizer.operatorRoles(credential, viewer);
    if (!role.equals(Allowed.VIEWERS) && !roles.contains(role) && !roles.contains(Identity.ADMIN)) {
      String needed = role.equals(Identity.ADMIN) ? role : role + " or " + Identity.ADMIN;
      throw new QuernException(
          ErrorCode.FORBIDDEN,
          "this needs the role " + needed + (viewer == null ? "" : ", and no named viewer"));
    }
  }

  Actor actor(Peer peer) {
    return new Actor(credential.name(), requireNonNullElse(viewer, credential.name()), peer);
  }
}
