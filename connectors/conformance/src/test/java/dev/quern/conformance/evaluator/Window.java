package dev.quern.conformance.evaluator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A measure over the rows that lie in the frames around each output row. The first frame's order
 * determines the others', as the day does in a year to date.
 */
record Window(Measure measure, List<Frame> frames) implements Measure {
  @Override
  public Answer evaluate(Scope scope) {
    Map<List<@Nullable Object>, List<Row>> outputRows = scope.grouped();
    Scope.group(scope.padding(), scope.groups())
        .forEach(
            (group, days) ->
                outputRows.computeIfAbsent(group, key -> new ArrayList<>()).addAll(days));
    Map<List<@Nullable Object>, @Nullable Double> values = new HashMap<>();
    outputRows.forEach((group, own) -> values.put(group, valueAround(own, scope)));
    return new Answer(values, null);
  }

  @Override
  public boolean hasWindow() {
    return true;
  }

  private @Nullable Double valueAround(List<Row> own, Scope scope) {
    List<Dimension> others = scope.groups().stream().filter(group -> !belongs(group)).toList();
    List<@Nullable Object> key = Scope.key(own.get(0), others);
    List<Row> rows = new ArrayList<>(scope.rows());
    rows.removeIf(row -> !Scope.key(row, others).equals(key));
    Row anchor = frames.get(0).anchor(own);
    frames.forEach(frame -> rows.removeIf(row -> !frame.holds(row, anchor)));
    Dimension order = frames.get(0).order();
    for (Condition filter : scope.filters()) {
      if (filter.readsOnly(this::belongs)) {
        continue;
      }
      // A filter on a finer form of the order restricts only the output row's own period.
      boolean isFiner = filter.readsOnly(dimension -> dimension.cuts(order));
      rows.removeIf(
          row ->
              !filter.test().test(row)
                  && (!isFiner || Objects.equals(order.of(row), order.of(anchor))));
    }
    return rows.isEmpty()
        ? null
        : measure.evaluate(new Scope(rows, List.of(), List.of())).at(List.of());
  }

  /** A dimension that an order determines picks output rows, and never cuts a frame. */
  private boolean belongs(Dimension dimension) {
    return frames.stream().anyMatch(frame -> frame.order().determines(dimension));
  }
}
