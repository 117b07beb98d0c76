package dev.quern.materializer.serving;

/** Says who is asking, and which routes the statement may take. */
public record RoutingOptions(Materializations materializations, String user, Result result) {
  public RoutingOptions(Materializations materializations, String user) {
    this(materializations, user, Result.CACHED);
  }

  public RoutingOptions uncached() {
    return new RoutingOptions(materializations, user, Result.USED_ONCE);
  }

  /** Whether the caller needs {@link RoutedStatement#versions()}, which can cost a scan. */
  public enum Result {
    CACHED,
    USED_ONCE
  }

  /** Whether a statement may be answered from materializations. */
  public enum Materializations {
    ALLOWED,
    DISABLED
  }
}
