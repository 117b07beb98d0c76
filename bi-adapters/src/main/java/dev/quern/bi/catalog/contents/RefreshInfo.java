package dev.quern.bi.catalog.contents;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of {@code quern.refreshes}. */
public record RefreshInfo(
    String view,
    String materialization,
    Instant startedAt,
    String strategy,
    String reason,
    Duration duration,
    long sourceRowsRead,
    @Nullable String failure) {}
