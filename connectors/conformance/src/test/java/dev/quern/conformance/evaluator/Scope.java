package dev.quern.conformance.evaluator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a measure is asked for.
 *
 * @param rows the rows that the view's filter and the viewer's row filter leave
 * @param padding stand-ins for the output rows that need no source row, such as a spine's days
 */
public record Scope(
    List<Row> rows, List<Dimension> groups, List<Condition> filters, List<Row> padding) {
  public Scope(List<Row> rows, List<Dimension> groups, List<Condition> filters) {
    this(rows, groups, filters, List.of());
  }

  Scope withRows(List<Row> others) {
    return new Scope(others, groups, filters, padding);
  }

  /** Returns the rows that pass the filters, by group. */
  Map<List<@Nullable Object>, List<Row>> grouped() {
    return group(rows.stream().filter(row -> Condition.allHold(filters, row)).toList(), groups);
  }

  static Map<List<@Nullable Object>, List<Row>> group(List<Row> rows, List<Dimension> by) {
    Map<List<@Nullable Object>, List<Row>> groups = new HashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(key(row, by), key -> new ArrayList<>()).add(row));
    return groups;
  }

  static List<@Nullable Object> key(Row row, List<Dimension> by) {
    List<@Nullable Object> key = new ArrayList<>();
    by.forEach(dimension -> key.add(dimension.of(row)));
    return key;
  }
}
