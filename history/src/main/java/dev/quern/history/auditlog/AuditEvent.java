package dev.quern.history.auditlog;

import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.view.MetricQuery;
import dev.quern.state.StoredText;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event for the audit log: what happened, who did it, and how it ended.
 *
 * @param action a word such as {@code refresh}
 * @param detail a statement, a request's method and path, or whatever else says what was meant
 * @param code that of its error, if it had one
 */
public record AuditEvent(
    AuditKind kind,
    Instant at,
    Actor actor,
    String action,
    List<Use> views,
    @Nullable String detail,
    @Nullable String code,
    @Nullable String error,
    @Nullable String queryId)
    implements Auditable {
  /** Anyone can cause entries of kind {@code SIGN_IN}, so they get little room. */
  private static final int LONGEST_ANONYMOUS_TEXT = 256;

  private static final Set<String> REFUSALS =
      Stream.of(
              ErrorCode.UNAUTHENTICATED,
              ErrorCode.TOO_MANY_ATTEMPTS,
              ErrorCode.FORBIDDEN,
              ErrorCode.UNKNOWN_VIEW,
              ErrorCode.UNKNOWN_COLUMN,
              ErrorCode.UNKNOWN_FUNCTION,
              ErrorCode.READ_ONLY,
              ErrorCode.LIMIT_EXCEEDED,
              ErrorCode.TIMEOUT,
              ErrorCode.OVERLOADED,
              ErrorCode.TOO_MANY_QUERIES)
          .map(ErrorCode::name)
          .collect(Collectors.toUnmodifiableSet());

  /** A view that an event concerns. Only a statement that ran has routes. */
  public record Use(
      String view,
      @Nullable String version,
      Route.@Nullable Kind route,
      @Nullable String materialization) {

    /** Returns the views with several parts that were named, and then the view of each route. */
    public static List<Use> of(List<ServedRoute> routes) {
      List<MetricQuery> queries = routes.stream().map(served -> served.route().query()).toList();
      return Stream.concat(
              queries.stream()
                  .filter(MetricQuery::isOfPart)
                  .map(query -> query.subject().view())
                  .distinct(),
              queries.stream().map(query -> query.view().definition()))
          .map(view -> new Use(view.name(), view.version().id(), null, null))
          .toList();
    }

    public static List<Use> only(String view, @Nullable String version) {
      return List.of(new Use(StoredText.of(view, LONGEST_ANONYMOUS_TEXT), version, null, null));
    }
  }

  public AuditEvent {
    int longest = kind == AuditKind.SIGN_IN ? LONGEST_ANONYMOUS_TEXT : StoredText.LONGEST;
    detail = StoredText.orNull(detail, longest);
    error = StoredText.orNull(error, longest);
  }

  /**
   * Tells whether an error counts as a refusal. An unknown name does, because that is how a viewer
   * sees what a policy hides.
   */
  public static boolean isRefusal(@Nullable String code) {
    return code != null && REFUSALS.contains(code);
  }

  public static AuditEvent of(
      AuditKind kind, Instant at, Actor actor, String action, @Nullable String detail) {
    return new AuditEvent(kind, at, actor, action, List.of(), detail, null, null, null);
  }

  public AuditEvent failedWith(String errorCode, @Nullable String message) {
    return new AuditEvent(kind, at, actor, action, views, detail, errorCode, message, queryId);
  }

  public AuditEvent inQuery(String id) {
    return new AuditEvent(kind, at, actor, action, views, detail, code, error, id);
  }

  public AuditEvent about(List<Use> others) {
    return new AuditEvent(kind, at, actor, action, others, detail, code, error, queryId);
  }
}
