package dev.quern.server.audit;

import static java.util.stream.Collectors.joining;

import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.AuditLog;
import dev.quern.model.access.Peer;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.server.project.BrokenView;
import java.time.Clock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Records the audit events that are not statements. No method waits for the database. */
public record AuditRecorder(AuditLog auditLog, Predicate<String> isUser, Clock clock) {

  /**
   * Records the rejection of a client that had not signed in. An unknown name may be a password in
   * the wrong field, so it is not kept.
   */
  public void turnedAway(@Nullable String name, Peer peer, ErrorCode code, String why) {
    Actor actor = new Actor(name != null && isUser.test(name) ? name : null, null, peer);
    record(event(AuditKind.SIGN_IN, actor, "sign_in", null).failedWith(code.name(), why));
  }

  public void refused(
      Actor actor, String action, @Nullable String detail, ErrorCode code, String why) {
    record(event(AuditKind.REFUSAL, actor, action, detail).failedWith(code.name(), why));
  }

  /** Records an edit that does not load, or a view that its tables no longer fit. */
  public void rejected(BrokenView view) {
    String faults = view.faults().stream().map(Fault::toString).collect(joining("\n"));
    record(
        event(AuditKind.DEFINITION, Actor.SERVER, "reject", null)
            .about(AuditEvent.Use.only(view.name(), null))
            .failedWith(ErrorCode.INVALID_DEFINITION.name(), faults));
  }

  public void record(AuditEvent event) {
    auditLog.record(event);
  }

  /** Returns an event that happens now, without recording it. */
  public AuditEvent event(AuditKind kind, Actor actor, String action, @Nullable String detail) {
    return AuditEvent.of(kind, clock.instant(), actor, action, detail);
  }
}
