package dev.quern.history.auditlog;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Holds the entries that wait to be written, in order. Adding never waits for the database. */
public final class WriteQueue {
  private static final int MOST_OF_A_KIND = 10_000;

  /** {@code dropped} counts what has been lost since the last batch. */
  public record Batch(List<Auditable> entries, Map<AuditKind, Long> dropped) {}

  @GuardedBy("this")
  private final Multiset<AuditKind> waitingByKind = EnumMultiset.create(AuditKind.class);

  @GuardedBy("this")
  private final Map<AuditKind, Long> droppedSinceStart = new EnumMap<>(AuditKind.class);

  @GuardedBy("this")
  private List<Auditable> waiting = new ArrayList<>();

  @GuardedBy("this")
  private Map<AuditKind, Long> dropped = new EnumMap<>(AuditKind.class);

  /** Adds an entry without waiting. If the queue is full, the entry is dropped and counted. */
  public synchronized void add(Auditable entry) {
    AuditKind kind = entry.kind();
    if (waitingByKind.count(kind) < MOST_OF_A_KIND) {
      waitingByKind.add(kind);
      waiting.add(entry);
    } else {
      drop(kind);
    }
  }

  public synchronized Batch take() {
    var batch = new Batch(waiting, dropped);
    waiting = new ArrayList<>();
    dropped = new EnumMap<>(AuditKind.class);
    waitingByKind.clear();
    return batch;
  }

  /** Counts a batch that could not be written as dropped. */
  public synchronized void giveUp(Batch batch) {
    batch.dropped().forEach((kind, count) -> dropped.merge(kind, count, Long::sum));
    batch.entries().forEach(entry -> drop(entry.kind()));
  }

  public synchronized long droppedSinceStart(AuditKind kind) {
    return droppedSinceStart.getOrDefault(kind, 0L);
  }

  @GuardedBy("this")
  private void drop(AuditKind kind) {
    dropped.merge(kind, 1L, Long::sum);
    droppedSinceStart.merge(kind, 1L, Long::sum);
  }
}
