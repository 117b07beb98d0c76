package dev.quern.migration.comparison;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table compares with a view or a query.
 *
 * @param equal whether it passes
 * @param rows how many rows have each outcome
 * @param examples some rows of each outcome other than {@code equal}
 */
public record TableVerdict(
    String table,
    boolean equal,
    Counts rows,
    List<ColumnVerdict> columns,
    List<Example> examples,
    List<String> notices) {
  /** The number of rows with each {@link RowDiff.Outcome}. */
  public record Counts(
      long equal, long missing, long extra, long duplicate, long different, long rounded) {}

  /**
   * A column of the table.
   *
   * @param different in how many rows it differs
   * @param rounded in how many rows it is rounded, of those that differ in no other way
   */
  public record ColumnVerdict(
      String name, String matches, boolean key, long different, long rounded) {}

  /** A row, with the values that differ. */
  public record Example(
      RowDiff.Outcome outcome, Map<String, @Nullable String> key, List<Cell> values) {}

  /** One value on both sides, as text. */
  public record Cell(String column, @Nullable String expected, @Nullable String actual) {}
}
