package dev.quern.history.auditlog;

/** Something that waits to be written to the audit trail. */
public interface Auditable {
  AuditKind kind();
}
