package dev.quern.bi.catalog.contents;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code quern.materializations}. */
public record MaterializationInfo(
    String view,
    String name,
    String origin,
    boolean pinned,
    Columns columns,
    Status status,
    Stats stats) {
  /** The dimensions and measures that it stores. */
  public record Columns(List<String> dimensions, List<String> measures) {}

  /** How fresh it is, and why its last refresh failed, if it did. */
  public record Status(String state, @Nullable Instant asOf, @Nullable String failure) {}

  /** How large it is, and how many queries it has answered. */
  public record Stats(long rows, long bytes, long hits) {}
}
