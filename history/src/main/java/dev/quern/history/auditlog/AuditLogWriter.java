package dev.quern.history.auditlog;

import dev.quern.state.BatchInsert;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Numbers and writes the entries of one transaction. */
public final class AuditLogWriter {
  private final Handle db;
  private final AuditConfig config;
  private final BatchInsert events =
      new BatchInsert(
          "INSERT INTO audit_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  private final Map<AuditKind, Long> written;
  private final Set<AuditKind> touched = EnumSet.noneOf(AuditKind.class);
  private long lastId;

  public AuditLogWriter(Handle db, AuditConfig config) {
    this.db = db;
    this.config = config;
    written = AuditLog.tallies(db, "written");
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
    events.add(
        nextId(event.kind()),
        event.kind().name(),
        written.get(event.kind()),
        event.at().toEpochMilli(),
        event.actor().account(),
        event.actor().viewer(),
        event.actor().protocol(),
        event.actor().address(),
        event.action(),
        view.map(AuditEvent.Use::view).orElse(null),
        view.map(AuditEvent.Use::version).orElse(null),
        event.detail(),
        event.code(),
        event.error(),
        event.queryId());
  }

  /** Writes the entries and their counts, and deletes the oldest of each kind beyond the limit. */
  public void finish(Map<AuditKind, Long> dropped) {
    events.execute(db);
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
