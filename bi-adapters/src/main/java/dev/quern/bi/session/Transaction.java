package dev.quern.bi.session;

import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;

/**
 * The state of a transaction. Nothing can be written, so all that it has to undo is settings.
 * Statements outside a block are in an implicit one, which ends with their message or at a Sync.
 */
public final class Transaction {
  private static final int MOST_SAVEPOINTS = 10_000;

  /** Whether a transaction block is open, and whether a statement in it has failed. */
  public enum Status {
    IDLE,
    IN_BLOCK,
    FAILED
  }

  /** {@code lasting} lacks what SET LOCAL has done. */
  private record State(SessionSettings current, SessionSettings lasting) {}

  private record Savepoint(String name, State state, long setAt) {}

  private final Deque<Savepoint> savepoints = new ArrayDeque<>();
  private Status status = Status.IDLE;
  private SessionSettings committed;
  private State state;
  private long clock;
  private long begunAt;

  Transaction(SessionSettings initial) {
    committed = initial;
    state = new State(initial, initial);
  }

  Status status() {
    return status;
  }

  /** Advances a logical clock, which orders portals, savepoints and the ends of transactions. */
  long tick() {
    return ++clock;
  }

  long begunAt() {
    return begunAt;
  }

  SessionSettings settings() {
    return state.current();
  }

  void change(UnaryOperator<SessionSettings> change) {
    SessionSettings current = change.apply(state.current());
    boolean hasLocals = !state.current().equals(state.lasting());
    state = new State(current, hasLocals ? change.apply(state.lasting()) : current);
  }

  void changeLocally(UnaryOperator<SessionSettings> change) {
    state = new State(change.apply(state.current()), state.lasting());
  }

  void begin() {
    status = Status.IN_BLOCK;
  }

  void commit() {
    committed = status == Status.FAILED ? committed : state.lasting();
    rollback();
  }

  void rollback() {
    state = new State(committed, committed);
    savepoints.clear();
    begunAt = tick();
    status = Status.IDLE;
  }

  void fail() {
    if (status == Status.IDLE) {
      rollback();
    } else {
      status = Status.FAILED;
    }
  }

  void save(String name) {
    requireBlock("SAVEPOINT");
    if (savepoints.size() >= MOST_SAVEPOINTS) {
      throw new PgException(SqlState.PROGRAM_LIMIT_EXCEEDED, "too many savepoints");
    }
    savepoints.push(new Savepoint(name, state, tick()));
  }

  void release(String name) {
    requireBlock("RELEASE SAVEPOINT");
    unwindTo(name);
    savepoints.pop();
  }

  /** Rolls back to a savepoint, and returns the tick at which it was set. */
  long rollbackTo(String name) {
    requireBlock("ROLLBACK TO SAVEPOINT");
    unwindTo(name);
    state = savepoints.element().state();
    status = Status.IN_BLOCK;
    return savepoints.element().setAt();
  }

  void requireBlock(String command) {
    if (status == Status.IDLE) {
      throw new PgException(
          SqlState.NO_ACTIVE_SQL_TRANSACTION, command + " can only be used in transaction blocks");
    }
  }

  private void unwindTo(String name) {
    if (savepoints.stream().noneMatch(savepoint -> savepoint.name().equals(name))) {
      throw new PgException(
          SqlState.INVALID_SAVEPOINT, "savepoint \"" + name + "\" does not exist");
    }
    while (!savepoints.element().name().equals(name)) {
      savepoints.pop();
    }
  }
}
