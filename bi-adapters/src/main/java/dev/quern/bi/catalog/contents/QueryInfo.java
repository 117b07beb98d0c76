package dev.quern.bi.catalog.contents;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code quern.query_history}. */
public record QueryInfo(
    long id, Instant startedAt, String user, String sql, Routes routes, Outcome outcome) {
  /** The views that it read, the kind of route to each, and the materializations among them. */
  public record Routes(List<String> views, List<String> kinds, List<String> materializations) {}

  /** How it ended. */
  public record Outcome(Duration duration, long rows, boolean cached, @Nullable String error) {}
}
