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
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has just ended.
 *
 * @param routes empty if it failed before it was routed
 * @param cost of running it, in all attempts; freshness checks are metered apart
 */
public record QueryRecord(
    Submission submission,
    List<ServedRoute> routes,
    Duration duration,
    long rows,
    boolean cached,
    Cost cost,
    @Nullable Failure failure)
    implements Auditable {
  /** What was asked, when, and by whom. */
  public record Submission(
      String queryId, Instant startedAt, String user, Actor actor, String sql) {}

  /** Why it failed. */
  public record Failure(ErrorCode code, @Nullable String message) {}

  public @Nullable ErrorCode code() {
    return failure == null ? null : failure.code();
  }

  public @Nullable String error() {
    return failure == null ? null : failure.message();
  }

  @Override
  public AuditKind kind() {
    return failure != null && AuditEvent.isRefusal(failure.code().name())
        ? AuditKind.REFUSAL
        : AuditKind.QUERY;
  }

  AuditEvent asEvent() {
    AuditEvent event =
        AuditEvent.of(kind(), submission.startedAt(), submission.actor(), "query", submission.sql())
            .about(AuditEvent.Use.of(routes))
            .inQuery(submission.queryId());
    return failure == null ? event : event.failedWith(failure.code().name(), failure.message());
  }

  /** Returns a query id of 64 random bits, so that servers need not agree on ids. */
  public static String newId() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
