package dev.quern.server.http.body;

import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditEntry;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditPage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A page of the audit log.
 *
 * @param dropped how many entries of each kind could not be written, for all time
 */
public record AuditBody(List<Entry> entries, boolean hasMore, Map<String, Long> dropped) {
  /** One thing that was asked, refused or done. */
  @Schema(name = "AuditEntry")
  public record Entry(
      long id,
      Instant at,
      AuditKind kind,
      String action,
      @Nullable String account,
      @Nullable String viewer,
      @Nullable String protocol,
      @Nullable String address,
      List<AuditEvent.Use> views,
      @Nullable String detail,
      @Nullable String code,
      @Nullable String error,
      @Nullable String queryId) {
    static Entry of(AuditEntry entry) {
      AuditEvent event = entry.event();
      Actor actor = event.actor();
      return new Entry(
          entry.id(),
          event.at(),
          event.kind(),
          event.action(),
          actor.account(),
          actor.viewer(),
          actor.protocol(),
          actor.address(),
          event.views(),
          event.detail(),
          event.code(),
          event.error(),
          event.queryId());
    }
  }

  public static AuditBody of(AuditPage page) {
    Map<String, Long> dropped = new LinkedHashMap<>();
    page.dropped()
        .forEach((kind, count) -> dropped.put(kind.name().toLowerCase(Locale.ROOT), count));
    return new AuditBody(page.entries().stream().map(Entry::of).toList(), page.hasMore(), dropped);
  }
}
