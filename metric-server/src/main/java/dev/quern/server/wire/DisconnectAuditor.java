package dev.quern.server.wire;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.error.SqlState;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Peer;
import dev.quern.model.error.ErrorCode;
import dev.quern.server.audit.AuditRecorder;
import java.util.function.Consumer;

/** Audits the connections that were ended by a failed sign-in or by a limit. */
public record DisconnectAuditor(AuditRecorder audit) implements Consumer<Backend.Disconnect> {
  @Override
  public void accept(Backend.Disconnect disconnect) {
    SqlState state = disconnect.reason().state();
    ErrorCode code =
        switch (state) {
          case INVALID_PASSWORD, INVALID_AUTHORIZATION -> ErrorCode.UNAUTHENTICATED;
          case TOO_MANY_CONNECTIONS, PROGRAM_LIMIT_EXCEEDED -> ErrorCode.LIMIT_EXCEEDED;
          default -> null;
        };
    if (code == null) {
      return;
    }
    // What the client is told of a wrong password quotes the name that it gave.
    String why =
        state == SqlState.INVALID_PASSWORD
            ? "the user name, password or token is not valid"
            : disconnect.reason().getMessage();
    Peer peer = Peer.overPostgres(disconnect.address());
    Account account = disconnect.account();
    if (account == null) {
      audit.turnedAway(disconnect.user(), peer, code, why);
    } else {
      audit.refused(new Actor(account.name(), null, peer), "connection", null, code, why);
    }
  }
}
