package dev.quern.history.auditlog;

import static com.google.common.collect.ImmutableListMultimap.toImmutableListMultimap;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.quern.history.auditlog.AuditEvent.Use;
import dev.quern.model.access.Peer;
import dev.quern.rewriter.routing.Route;
import dev.quern.state.StateDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Records who did what, and reads the query history and the other events as one log. */
public final class AuditLog {
  private static final String COLUMNS =
      "audit_id, started_at, account, user_name, protocol, address, error_code, error, statement_id";
  private static final String QUERIES =
      "SELECT %s, 'QUERY' AS kind, 'query' AS action, sql_text AS detail FROM queries WHERE audit_id IS NOT NULL"
          .formatted(COLUMNS);
  private static final String EVENTS =
      "SELECT %s, kind, action, detail FROM audit_events WHERE audit_id IS NOT NULL"
          .formatted(COLUMNS);

  /** A view with several parts has no route. It comes before those of its parts. */
  private static final String USES =
      """
      SELECT audit_id, -1 AS part, named_view AS view_name,
        named_version AS view_version, NULL AS kind, NULL AS materialization
      FROM queries JOIN query_routes ON query_id = id
      WHERE named_view IS NOT NULL AND audit_id IN (<ids>)
      GROUP BY audit_id, named_view, named_version
      UNION ALL
      SELECT audit_id, part, view_name, view_version, kind, materialization
      FROM queries JOIN query_routes ON query_id = id WHERE audit_id IN (<ids>)
      UNION ALL
      SELECT audit_id, 0, view_name, view_version, NULL, NULL
      FROM audit_events WHERE view_name IS NOT NULL AND audit_id IN (<ids>)
      UNION ALL
      SELECT event_id, part, view_name, view_version, NULL, NULL
      FROM audit_event_views WHERE event_id IN (<ids>)
      ORDER BY part, view_name
      """;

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
    return state.transaction(db -> page(db, filter));
  }

  /** Returns how many entries have been lost since the start. It reads no database. */
  public long droppedSinceStart(AuditKind kind) {
    return queue.droppedSinceStart(kind);
  }

  public ViewVersionLog versions() {
    return versions;
  }

  private static AuditPage page(Handle db, AuditFilter filter) {
    List<AuditEntry> found = matches(db, filter);
    List<AuditEntry> page = found.subList(0, Math.min(found.size(), filter.limit()));
    ListMultimap<Long, Use> uses = uses(db, page.stream().map(AuditEntry::id).toList());
    List<AuditEntry> entries = new ArrayList<>();
    for (AuditEntry entry : page) {
      entries.add(new AuditEntry(entry.id(), entry.event().about(uses.get(entry.id()))));
    }
    return new AuditPage(entries, found.size() > page.size(), tallies(db, "dropped"));
  }

  static Map<AuditKind, Long> tallies(Handle db, String column) {
    Map<AuditKind, Long> tallies = new EnumMap<>(AuditKind.class);
    for (AuditKind kind : AuditKind.values()) {
      tallies.put(kind, 0L);
    }
    db.select("SELECT * FROM audit_tallies")
        .map((row, context) -> Map.entry(row.getString("kind"), row.getLong(column)))
        .forEach(tally -> tallies.put(AuditKind.valueOf(tally.getKey()), tally.getValue()));
    return tallies;
  }

  /** Reads one entry more than the limit, to learn whether there are more. */
  private static List<AuditEntry> matches(Handle db, AuditFilter filter) {
    AuditKind kind = filter.kind();
    String common =
        when(filter.user(), "(account = :user OR user_name = :user)")
            + when(filter.queryId(), "statement_id = :queryId")
            + when(filter.since(), "started_at >= :since")
            + when(filter.until(), "started_at < :until")
            + when(filter.before(), "audit_id < :before")
            + when(filter.after(), "audit_id > :after");
    String ofView =
        """
        (lower(view_name) = lower(:view) OR EXISTS (SELECT 1 FROM audit_event_views further
          WHERE event_id = audit_id AND lower(further.view_name) = lower(:view)))""";
    String sql = EVENTS + common + when(kind, "kind = :kind") + when(filter.view(), ofView);
    if (kind == null || kind == AuditKind.QUERY) {
      String routed =
          "EXISTS (SELECT 1 FROM query_routes WHERE query_id = id AND lower(:view) IN (lower(view_name), lower(named_view)))";
      sql += " UNION ALL " + QUERIES + common + when(filter.view(), routed);
    }
    String direction = filter.after() == null ? "DESC" : "ASC";
    return db.createQuery(sql + " ORDER BY audit_id " + direction + " LIMIT :limit")
        .bindMethods(filter)
        .bind("since", millis(filter.since()))
        .bind("until", millis(filter.until()))
        .bind("limit", filter.limit() + 1)
        .map((row, context) -> entry(row))
        .list();
  }

  private static String when(@Nullable Object value, String condition) {
    return value == null ? "" : " AND " + condition;
  }

  private static ListMultimap<Long, Use> uses(Handle db, List<Long> ids) {
    return ids.isEmpty()
        ? ImmutableListMultimap.of()
        : db.createQuery(USES)
            .bindList("ids", ids)
            .map((row, context) -> Map.entry(row.getLong("audit_id"), use(row)))
            .collect(toImmutableListMultimap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static Use use(ResultSet row) throws SQLException {
    String route = row.getString("kind");
    return new Use(
        row.getString("view_name"),
        row.getString("view_version"),
        route == null ? null : Route.Kind.valueOf(route),
        row.getString("materialization"));
  }

  private static AuditEntry entry(ResultSet row) throws SQLException {
    String protocol = row.getString("protocol");
    Peer peer = protocol == null ? null : new Peer(protocol, row.getString("address"));
    return new AuditEntry(
        row.getLong("audit_id"),
        new AuditEvent(
            AuditKind.valueOf(row.getString("kind")),
            Instant.ofEpochMilli(row.getLong("started_at")),
            new Actor(row.getString("account"), row.getString("user_name"), peer),
            row.getString("action"),
            List.of(),
            row.getString("detail"),
            row.getString("error_code"),
            row.getString("error"),
            row.getString("statement_id")));
  }

  private static @Nullable Long millis(@Nullable Instant time) {
    return time == null ? null : time.toEpochMilli();
  }
}
