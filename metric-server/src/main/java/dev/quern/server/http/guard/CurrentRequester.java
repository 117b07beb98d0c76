package dev.quern.server.http.guard;

import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import jakarta.inject.Singleton;

/** Tells a resource who is behind the request that it is serving. */
@Singleton
public final class CurrentRequester {
  private final CurrentVertxRequest request;

  CurrentRequester(CurrentVertxRequest request) {
    this.request = request;
  }

  /** Returns who is asking. It may wait for the entitlement table. */
  public Requester get() {
    RequestIdentity identity = RequestIdentity.of(request.getCurrent());
    return identity.authorizer().requester(identity.credential(), identity.viewer());
  }

  /** Returns where a statement comes from, and leaves its auditing to the query service. */
  public Peer handOverStatement() {
    RequestAudit.leaveToQueryService(request.getCurrent());
    return RequestAudit.peer(request.getCurrent());
  }
}
