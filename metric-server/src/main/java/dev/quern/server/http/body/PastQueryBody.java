package dev.quern.server.http.body;

import dev.quern.history.HistoryEntry;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement in the history. */
public record PastQueryBody(
    long id,
    Instant startedAt,
    String user,
    String sql,
    List<RouteBody> routes,
    BigDecimal durationMs,
    long rows,
    boolean cached,
    @Nullable String error,
    @Nullable String queryId) {

  public static PastQueryBody of(HistoryEntry entry) {
    return new PastQueryBody(
        entry.id(),
        entry.startedAt(),
        entry.user(),
        entry.sql(),
        entry.routes().stream().map(RouteBody::of).toList(),
        Millis.of(entry.duration()),
        entry.rows(),
        entry.cached(),
        entry.error(),
        entry.queryId());
  }
}
