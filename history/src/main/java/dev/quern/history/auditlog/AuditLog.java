package dev.quern.history.auditlog;

import dev.quern.state.StateDatabase;
import java.time.Clock;

/** Records who did what. Entries are written in the same transactions as the query history. */
public final class AuditLog {
  private final StateDatabase state;
  private final WriteQueue queue;
  private final Runnable flush;
  private final ViewVersionLog versions;

  /** {@code flush} writes all that is in the queue. */
  public AuditLog(
      StateDatabase state, AuditConfig config, WriteQueue queue, Runnable flush, Clock clock) {
    this.state = state;
    this.queue = queue;
    this.flush = flush;
    this.versions = new ViewVersionLog(state, config, queue::add, clock);
  }

  /** Adds an event without waiting. A query that is in the history is in this log already. */
  public void record(AuditEvent event) {
    queue.add(event);
  }

  /** Returns the matching entries among all that have been recorded so far. */
  public AuditPage page(AuditFilter filter) {
    flush.run();
    return state.transaction(db -> new AuditLogReader(db, filter).page());
  }

  /** Returns how many entries have been lost since the start. It reads no database. */
  public long droppedSinceStart(AuditKind kind) {
    return queue.droppedSinceStart(kind);
  }

  public ViewVersionLog versions() {
    return versions;
  }
}
