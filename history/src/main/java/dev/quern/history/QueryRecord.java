package dev.quern.history;

import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.Auditable;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.warehouse.Cost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has just ended.
 *
 * @param routes those of its reading; empty if it failed before it had one
 * @param cost of running it, in all attempts; freshness probes are metered apart
 */
public record QueryRecord(
    Instant startedAt,
    String user,
    String sql,
    List<ServedRoute> routes,
    Duration duration,
    long rows,
    boolean cached,
    @Nullable String error,
    Cost cost,
    Actor actor,
    @Nullable ErrorCode code,
    @Nullable String queryId)
    implements Auditable {

  /** For a statement without an id. */
  public QueryRecord(
      Instant startedAt,
      String user,
      String sql,
      List<ServedRoute> routes,
      Duration duration,
      long rows,
      boolean cached,
      @Nullable String error,
      Cost cost,
      Actor actor,
      @Nullable ErrorCode code) {
    this(startedAt, user, sql, routes, duration, rows, cached, error, cost, actor, code, null);
  }

  /** For a statement of which only the user's name and the error's text are known. */
  public QueryRecord(
      Instant startedAt,
      String user,
      String sql,
      List<ServedRoute> routes,
      Duration duration,
      long rows,
      boolean cached,
      @Nullable String error,
      Cost cost) {
    this(
        startedAt,
        user,
        sql,
        routes,
        duration,
        rows,
        cached,
        error,
        cost,
        new Actor(user, user, null),
        null);
  }

  /** For a statement that was not metered: unless it was cached, all its time is the engine's. */
  public QueryRecord(
      Instant startedAt,
      String user,
      String sql,
      List<ServedRoute> routes,
      Duration duration,
      long rows,
      boolean cached,
      @Nullable String error) {
    this(
        startedAt,
        user,
        sql,
        routes,
        duration,
        rows,
        cached,
        error,
        cached ? Cost.NONE : Cost.of(duration));
  }

  @Override
  public AuditKind kind() {
    return code != null && AuditEvent.isRefusal(code.name()) ? AuditKind.REFUSAL : AuditKind.QUERY;
  }

  AuditEvent asEvent() {
    List<AuditEvent.Use> views =
        routes.stream()
            .map(served -> AuditEvent.Use.of(served.route().query().view().definition()))
            .toList();
    return new AuditEvent(
        kind(),
        startedAt,
        actor,
        "query",
        views,
        sql,
        code == null ? null : code.name(),
        error,
        queryId);
  }
}
