package dev.quern.materializer.serving;

/** Who reads, and from what. */
public record ReadOptions(Materializations materializations, String user, Result result) {
  public ReadOptions(Materializations materializations, String user) {
    this(materializations, user, Result.CACHED);
  }

  public ReadOptions uncached() {
    return new ReadOptions(materializations, user, Result.USED_ONCE);
  }

  /** Whether the caller needs {@link Reading#versions()}, which can cost a scan. */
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
