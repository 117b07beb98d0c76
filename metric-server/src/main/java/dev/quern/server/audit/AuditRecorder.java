package dev.quern.server.audit;

import static java.util.stream.Collectors.joining;

import dev.quern.history.auditlog.Actor;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.materializer.Materializer;
import dev.quern.model.access.Peer;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Fault;
import dev.quern.server.project.BrokenView;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Enters in the audit trail all that is not a statement. No method waits for the database. */
public final class AuditRecorder {
  private final Materializer materializer;
  private final Predicate<String> isUser;
  private final Clock clock;

  public AuditRecorder(Materializer materializer, Predicate<String> isUser, Clock clock) {
    this.isUser = isUser;
    this.materializer = materializer;
    this.clock = clock;
  }

  /**
   * A client that had not signed in. An unknown name may be a password in the wrong field, so it is
   * not kept.
   */
  public void turnedAway(@Nullable String name, Peer peer, ErrorCode code, String why) {
    String account = name != null && isUser.test(name) ? name : null;
    materializer.record(
        new AuditEvent(
            AuditKind.SIGN_IN,
            clock.instant(),
            new Actor(account, null, peer),
            "sign_in",
            List.of(),
            null,
            code.name(),
            why));
  }

  public void refused(
      Actor actor, String action, @Nullable String detail, ErrorCode code, String why) {
    materializer.record(
        new AuditEvent(
            AuditKind.REFUSAL,
            clock.instant(),
            actor,
            action,
            List.of(),
            detail,
            code.name(),
            why));
  }

  /** An edit that does not load, or a view that its tables no longer fit. */
  public void rejected(BrokenView view) {
    String faults = view.faults().stream().map(Fault::toString).collect(joining("\n"));
    materializer.record(
        new AuditEvent(
            AuditKind.DEFINITION,
            clock.instant(),
            Actor.SERVER,
            "reject",
            AuditEvent.Use.only(view.name(), null),
            null,
            ErrorCode.INVALID_DEFINITION.name(),
            faults));
  }

  public void record(AuditEvent event) {
    materializer.record(event);
  }

  public Instant now() {
    return clock.instant();
  }
}
