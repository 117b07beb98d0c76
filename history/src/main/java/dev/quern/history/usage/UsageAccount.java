package dev.quern.history.usage;

/** The view, measure or materialization that costs and savings are attributed to. */
public record UsageAccount(Kind kind, String view, String name) {
  /** Pays for listing and dropping stored tables, which is done for no one view. */
  public static final UsageAccount HOUSEKEEPING = new UsageAccount(Kind.HOUSEKEEPING, "", "");

  /** Measures and materializations each break down the same totals of their view. */
  public enum Kind {
    VIEW,
    MEASURE,
    MATERIALIZATION,
    HOUSEKEEPING
  }

  public static UsageAccount ofView(String view) {
    return new UsageAccount(Kind.VIEW, view, view);
  }

  public static UsageAccount ofMeasure(String view, String name) {
    return new UsageAccount(Kind.MEASURE, view, name);
  }

  public static UsageAccount ofMaterialization(String view, String name) {
    return new UsageAccount(Kind.MATERIALIZATION, view, name);
  }
}
