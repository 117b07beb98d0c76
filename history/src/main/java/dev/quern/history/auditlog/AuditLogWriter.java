package dev.quern.history.auditlog;

import dev.quern.state.BatchInsert;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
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
  private final BatchInsert furtherViews =
      new BatchInsert("INSERT INTO audit_event_views VALUES (?, ?, ?, ?)");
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
    long id = nextId(event.kind());
    List<AuditEvent.Use> views = event.views().stream().distinct().toList();
    for (int part = 1; part < views.size(); part++) {
      furtherViews.add(id, part, views.get(part).view(), views.get(part).version());
    }
    Optional<AuditEvent.Use> view = views.stream().findFirst();
    events.add(
        id,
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
    furtherViews.execute(db);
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
