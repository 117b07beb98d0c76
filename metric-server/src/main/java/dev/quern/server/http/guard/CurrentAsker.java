package dev.quern.server.http.guard;

import dev.quern.model.access.Asker;
import dev.quern.model.access.Peer;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import jakarta.inject.Singleton;

/** Tells a resource who is behind the request that it is serving. */
@Singleton
public final class CurrentAsker {
  private final CurrentVertxRequest request;

  CurrentAsker(CurrentVertxRequest request) {
    this.request = request;
  }

  /** Returns who is asking. It may wait for the entitlement table. */
  public Asker get() {
    RequestIdentity identity = RequestIdentity.of(request.getCurrent());
    return identity.authorizer().asker(identity.credential(), identity.viewer());
  }

  /** Returns where a statement comes from, and leaves its auditing to the query service. */
  public Peer handOverStatement() {
    RequestAudit.leaveToQueryService(request.getCurrent());
    return RequestAudit.peer(request.getCurrent());
  }
}
