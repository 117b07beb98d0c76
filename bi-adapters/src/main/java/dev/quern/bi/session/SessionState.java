package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.bi.session.Command.Scope;
import java.util.function.UnaryOperator;

/**
 * Holds a session's statements, portals and transaction, and runs the commands that change them.
 */
final class SessionState {
  final NamedObjects<ParsedStatement> statements =
      new NamedObjects<>(
          "prepared statement",
          SqlState.INVALID_SQL_STATEMENT_NAME,
          SqlState.DUPLICATE_PREPARED_STATEMENT,
          any -> {});
  final NamedObjects<Portal> portals =
      new NamedObjects<>(
          "cursor", SqlState.INVALID_CURSOR_NAME, SqlState.DUPLICATE_CURSOR, Portal::close);
  final Transaction transaction;

  private final SessionSettings initial;
  private final Replies replies;

  SessionState(SessionSettings initial, Replies replies) {
    this.initial = initial;
    this.replies = replies;
    this.transaction = new Transaction(initial);
  }

  /** Runs a command that gives no rows, and returns its completion tag. */
  String run(Command command) {
    if (command instanceof Command.Set set) {
      String name = set.name();
      String value = set.value();
      change(set.scope(), now -> value == null ? now.reset(name, initial) : now.with(name, value));
      return set.tag();
    } else if (command instanceof Command.ResetAll) {
      transaction.change(now -> now.resetAll(initial));
      return "RESET";
    } else if (command instanceof Command.SetModes set) {
      set.modes().forEach((name, value) -> change(set.scope(), now -> now.with(name, value)));
      return "SET";
    } else if (command instanceof Command.DiscardAll) {
      return discardAll();
    } else if (command instanceof Command.Prepare prepare) {
      statements.add(prepare.name(), new ParsedStatement(prepare.query(), prepare.types()));
      return "PREPARE";
    } else if (command instanceof Command.Deallocate deallocate) {
      statements.drop(deallocate.name());
      return deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
    } else if (command instanceof Command.Close close) {
      portals.drop(close.cursor());
      return close.cursor() == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    }
    return command instanceof Command.NoOp noOp ? noOp.tag() : control(command);
  }

  void open(String name, Portal portal) {
    portal.openedAt = transaction.tick();
    portals.add(name, portal);
  }

  void fail() {
    if (transaction.status() == Transaction.Status.IDLE) {
      closePortalsSince(transaction.begunAt());
    }
    transaction.fail();
  }

  /** Ends the implicit transaction, if there is no block. */
  void sync() {
    if (transaction.status() == Transaction.Status.IDLE) {
      transaction.commit();
      closeUnheldPortals();
    }
  }

  private String control(Command command) {
    if (command instanceof Command.Begin begin) {
      if (transaction.status() != Transaction.Status.IDLE) {
        replies.warning(
            SqlState.ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress");
      }
      transaction.begin();
      run(new Command.SetModes(begin.modes(), Scope.TRANSACTION));
      return begin.tag();
    } else if (command instanceof Command.SetSavepoint save) {
      transaction.save(save.name());
      return "SAVEPOINT";
    } else if (command instanceof Command.Release release) {
      transaction.release(release.name());
      return "RELEASE";
    } else if (command instanceof Command.RollbackTo rollback) {
      closePortalsSince(transaction.rollbackTo(rollback.name()));
      return "ROLLBACK";
    }
    return end((Command.End) command);
  }

  private String end(Command.End end) {
    if (end.chains()) {
      transaction.requireBlock(end.outcome() + " AND CHAIN");
    } else if (transaction.status() == Transaction.Status.IDLE) {
      replies.warning(SqlState.NO_ACTIVE_SQL_TRANSACTION, "there is no transaction in progress");
    }
    boolean commits =
        end.outcome() == Command.Outcome.COMMIT
            && transaction.status() != Transaction.Status.FAILED;
    if (commits) {
      transaction.commit();
    } else {
      closePortalsSince(transaction.begunAt());
      transaction.rollback();
    }
    closeUnheldPortals();
    if (end.chains()) {
      transaction.begin();
    }
    return commits ? "COMMIT" : "ROLLBACK";
  }

  private String discardAll() {
    if (transaction.status() != Transaction.Status.IDLE) {
      throw new PgException(
          SqlState.ACTIVE_SQL_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
    }
    transaction.change(any -> initial);
    // Commit at once: a later error in the same pipeline must not bring back the last viewer.
    transaction.commit();
    statements.drop(null);
    portals.drop(null);
    return "DISCARD ALL";
  }

  private void change(Scope scope, UnaryOperator<SessionSettings> change) {
    if (scope == Scope.SESSION) {
      transaction.change(change);
    } else {
      transaction.changeLocally(change);
    }
  }

  /** A rollback closes the portals that were opened since, even held cursors. */
  private void closePortalsSince(long tick) {
    portals.removeIf(portal -> portal.openedAt > tick);
  }

  private void closeUnheldPortals() {
    portals.removeIf(portal -> !portal.outlivesTransaction);
  }
}
