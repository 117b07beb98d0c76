package dev.quern.history.auditlog;

import java.util.List;
import java.util.Map;

/**
 * Entries that match a filter.
 *
 * @param dropped how many of each kind could not be written, for all time
 */
public record AuditPage(List<AuditEntry> entries, boolean hasMore, Map<AuditKind, Long> dropped) {}
