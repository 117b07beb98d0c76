package dev.quern.server.catalog;

import dev.quern.bi.backend.Account;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Requester;

/** An account as this server makes them. Every account that reaches a query is one. */
public interface ServerAccount extends Account {
  static ServerAccount of(Account account) {
    return (ServerAccount) account;
  }

  /** Returns the rights that the account has now. Looking them up may wait, or fail. */
  Requester requester();

  /** Returns who the audit trail says is asking. It looks nothing up. */
  Actor actor();
}
