package dev.quern.model.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A measure. A wildcard has no name. */
public record MeasureDefinition(
    @Nullable Snippet name,
    Snippet expr,
    Description description,
    Modifiers modifiers,
    List<String> roles) {
  /** The keys that change how the expression is evaluated, in the order in which they apply. */
  public record Modifiers(
      @Nullable Snippet per,
      List<WindowDefinition> window,
      @Nullable Partition partition,
      @Nullable Shift shift,
      @Nullable Snippet spine,
      @Nullable Snippet fill) {
    public static final Modifiers NONE = new Modifiers(null, List.of(), null, null, null, null);
  }

  /** The further dimensions that a measure is computed by, and the aggregate of those values. */
  public record Partition(List<Snippet> include, OuterAggregate outerAggregate) {}

  /** The aggregates that a partition's values can be given to. */
  public enum OuterAggregate {
    SUM,
    AVG,
    MIN,
    MAX,
    MEDIAN
  }

  /** The date dimension that a measure is shifted along, and the distance, such as -1 year. */
  public record Shift(Snippet dimension, Snippet by) {}
}
