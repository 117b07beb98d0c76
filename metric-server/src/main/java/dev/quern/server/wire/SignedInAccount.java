package dev.quern.server.wire;

import static java.util.Objects.requireNonNullElse;

import dev.quern.bi.backend.Account;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.audit.AuditRecorder;
import dev.quern.server.auth.Authorizer;
import dev.quern.server.auth.Credential;
import dev.quern.server.catalog.ServerAccount;
import org.jspecify.annotations.Nullable;

/**
 * A connection's account. Its rights are looked up anew for each statement.
 *
 * @param viewer whom it acts for, if it has named anyone
 */
record SignedInAccount(
    Credential credential,
    Authorizer rights,
    @Nullable String viewer,
    Peer peer,
    AuditRecorder audit)
    implements ServerAccount {
  @Override
  public Requester requester() {
    return requesterFor(viewer);
  }

  @Override
  public Actor actor() {
    return new Actor(credential.name(), name(), peer);
  }

  @Override
  public String name() {
    return requireNonNullElse(viewer, credential.name());
  }

  @Override
  public Account actingFor(String other) {
    return new SignedInAccount(
        credential, rights, requesterFor(other).viewer().name(), peer, audit);
  }

  @Override
  public boolean hasLapsed() {
    return rights.hasLapsed(credential);
  }

  private Requester requesterFor(@Nullable String other) {
    try {
      return rights.requester(credential, other);
    } catch (QuernException why) {
      if (why.code() == ErrorCode.FORBIDDEN) {
        Actor actor = new Actor(credential.name(), other, peer);
        audit.refused(actor, "act_for", null, why.code(), why.getMessage());
      }
      throw why;
    }
  }
}
