package dev.quern.history.auditlog;

/** Something that waits to be written to the audit log. */
public interface Auditable {
  AuditKind kind();
}
