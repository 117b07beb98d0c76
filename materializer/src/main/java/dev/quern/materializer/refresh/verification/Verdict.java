package dev.quern.materializer.refresh.verification;

import java.util.List;

/**
 * How a materialization compares with its source.
 *
 * @param examples some of the groups that differ, as {@code dimension = value} lists
 */
public record Verdict(
    String view,
    String materialization,
    Outcome outcome,
    long rows,
    long differing,
    List<String> examples) {
  /** Only a materialization of the sources' present versions can be compared. */
  public enum Outcome {
    EQUAL,
    DIFFERENT,
    STALE,
    NOT_BUILT
  }
}
