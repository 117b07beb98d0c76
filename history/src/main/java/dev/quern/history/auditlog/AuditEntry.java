package dev.quern.history.auditlog;

/** An event as the audit log keeps it. Ids rise in the order in which events were recorded. */
public record AuditEntry(long id, AuditEvent event) {}
