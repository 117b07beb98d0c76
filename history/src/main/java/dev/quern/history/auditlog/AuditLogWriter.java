package dev.quern.history.auditlog;

import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Numbers and writes the entries of one transaction. */
public final class AuditLogWriter {
  private final Handle db;
  private final AuditConfig config;
  private final PreparedBatch events;
  private final Map<AuditKind, Long> written;
  private final Set<AuditKind> touched = EnumSet.noneOf(AuditKind.class);
  private long lastId;

  public AuditLogWriter(Handle db, AuditConfig config) {
    this.db = db;
    this.config = config;
    events =
        db.prepareBatch(
            "INSERT INTO audit_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    written = AuditLogReader.tallies(db, "written");
    lastId = written.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns the id for the next entry, which the caller stores itself. */
  public long nextId(AuditKind kind) {
    touched.add(kind);
    written.merge(kind, 1L, Long::sum);
    return ++lastId;
  }

  public void add(AuditEvent event) {
    Optional<AuditEvent.Use> view = event.views().stream().findFirst();
    events
        .bind(0, nextId(event.kind()))
        .bind(1, event.kind().name())
        .bind(2, written.get(event.kind()))
        .bind(3, event.at().toEpochMilli())
        .bind(4, event.actor().account())
        .bind(5, event.actor().viewer())
        .bind(6, event.actor().protocol())
        .bind(7, event.actor().address())
        .bind(8, event.action())
        .bind(9, view.map(AuditEvent.Use::view).orElse(null))
        .bind(10, view.map(AuditEvent.Use::version).orElse(null))
        .bind(11, event.detail())
        .bind(12, event.code())
        .bind(13, event.error())
        .bind(14, event.queryId())
        .add();
  }

  /** Writes the entries and their counts, and deletes the oldest of each kind beyond the limit. */
  public void finish(Map<AuditKind, Long> dropped) {
    events.execute();
    touched.addAll(dropped.keySet());
    for (AuditKind kind : touched) {
      long count = written.getOrDefault(kind, 0L);
      db.execute(
          """
          INSERT INTO audit_tallies VALUES (?, ?, ?) ON CONFLICT (kind) DO UPDATE
          SET written = excluded.written, dropped = audit_tallies.dropped + excluded.dropped
          """,
          kind.name(),
          count,
          dropped.getOrDefault(kind, 0L));
      db.execute(
          "DELETE FROM audit_events WHERE kind = ? AND ordinal <= ?",
          kind.name(),
          count - (kind == AuditKind.QUERY ? config.maxQueries() : config.maxEvents()));
    }
  }

  public static void expire(Handle db, AuditConfig config, Instant now) {
    db.execute(
        "DELETE FROM audit_events WHERE started_at < CASE WHEN kind = 'QUERY' THEN ? ELSE ? END",
        now.minus(config.keepQueries()).toEpochMilli(),
        now.minus(config.keepEvents()).toEpochMilli());
  }
}
