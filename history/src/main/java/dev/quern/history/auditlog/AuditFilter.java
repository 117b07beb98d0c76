package dev.quern.history.auditlog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to read. What is null does not narrow them.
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
