package dev.quern.history.auditlog;

import static com.google.common.collect.ImmutableListMultimap.toImmutableListMultimap;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.quern.history.auditlog.AuditEvent.Use;
import dev.quern.model.access.Peer;
import dev.quern.rewriter.routing.Route;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the query history and the other events as one audit log. */
final class AuditLogReader {
  private static final String COLUMNS =
      "audit_id, started_at, account, user_name, protocol, address, error_code, error, statement_id";
  private static final String QUERIES =
      "SELECT %s, 'QUERY' AS kind, 'query' AS action, sql_text AS detail FROM queries WHERE audit_id IS NOT NULL"
          .formatted(COLUMNS);
  private static final String EVENTS =
      "SELECT %s, kind, action, detail FROM audit_events WHERE audit_id IS NOT NULL"
          .formatted(COLUMNS);
  private static final String USES =
      """
      SELECT audit_id, part, view_name, view_version, kind, materialization
      FROM queries JOIN query_routes ON query_id = id WHERE audit_id IN (<ids>)
      UNION ALL
      SELECT audit_id, 0, view_name, view_version, NULL, NULL
      FROM audit_events WHERE view_name IS NOT NULL AND audit_id IN (<ids>)
      ORDER BY part
      """;

  private final Handle db;
  private final AuditFilter filter;
  private final Map<String, Object> values = new HashMap<>();

  AuditLogReader(Handle db, AuditFilter filter) {
    this.db = db;
    this.filter = filter;
  }

  AuditPage page() {
    List<AuditEntry> found = matches();
    List<AuditEntry> page = found.subList(0, Math.min(found.size(), filter.limit()));
    ListMultimap<Long, Use> uses = uses(page.stream().map(AuditEntry::id).toList());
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
  private List<AuditEntry> matches() {
    AuditKind kind = filter.kind();
    String common =
        when("user", filter.user(), "(account = :user OR user_name = :user)")
            + when("query", filter.queryId(), "statement_id = :query")
            + when("since", millis(filter.since()), "started_at >= :since")
            + when("until", millis(filter.until()), "started_at < :until")
            + when("before", filter.before(), "audit_id < :before")
            + when("after", filter.after(), "audit_id > :after");
    String ofView = "lower(view_name) = lower(:view)";
    String sql =
        EVENTS
            + common
            + when("kind", kind == null ? null : kind.name(), "kind = :kind")
            + when("view", filter.view(), ofView);
    if (kind == null || kind == AuditKind.QUERY) {
      String routed = "EXISTS (SELECT 1 FROM query_routes WHERE query_id = id AND " + ofView + ")";
      sql += " UNION ALL " + QUERIES + common + when("view", filter.view(), routed);
    }
    String direction = filter.after() == null ? "DESC" : "ASC";
    return db.createQuery(sql + " ORDER BY audit_id " + direction + " LIMIT :limit")
        .bindMap(values)
        .bind("limit", filter.limit() + 1)
        .map((row, context) -> entry(row))
        .list();
  }

  private String when(String name, @Nullable Object value, String condition) {
    if (value == null) {
      return "";
    }
    values.put(name, value);
    return " AND " + condition;
  }

  private ListMultimap<Long, Use> uses(List<Long> ids) {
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
