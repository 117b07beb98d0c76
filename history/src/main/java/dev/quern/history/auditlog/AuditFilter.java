package dev.quern.history.auditlog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Selects audit entries. A field that is null does not narrow the selection.
 *
 * @param user an account or a viewer
 * @param until the first instant that is left out
 * @param before an id
 * @param after an id; with it, the oldest entries come first
 */
public record AuditFilter(
    @Nullable AuditKind kind,
    @Nullable String user,
    @Nullable String view,
    @Nullable Instant since,
    @Nullable Instant until,
    @Nullable Long before,
    @Nullable Long after,
    int limit,
    @Nullable String queryId) {}
