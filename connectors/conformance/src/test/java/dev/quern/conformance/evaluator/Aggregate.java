package dev.quern.conformance.evaluator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function over the rows of each group.
 *
 * @param counted turns a group's source rows into the rows that count, each once
 */
public record Aggregate(
    Reducer reducer, Function<Row, @Nullable Object> value, Function<List<Row>, List<Row>> counted)
    implements Measure {
  public static Aggregate of(Reducer reducer, String column) {
    return of(reducer, row -> row.get(column));
  }

  public static Aggregate of(Reducer reducer, Function<Row, @Nullable Object> value) {
    return new Aggregate(reducer, value, rows -> rows);
  }

  /** Counts each matched row of a many-to-one join once. The join is known by its key. */
  public Aggregate per(Function<Row, @Nullable Object> key) {
    return new Aggregate(
        reducer,
        value,
        rows -> {
          Set<Object> seen = new HashSet<>();
          return rows.stream()
              .filter(row -> key.apply(row) != null && seen.add(key.apply(row)))
              .toList();
        });
  }

  /** Counts the rows of a one-to-many join. */
  public Aggregate over(Function<Row, List<Row>> children) {
    return new Aggregate(
        reducer, value, rows -> rows.stream().map(children).flatMap(List::stream).toList());
  }

  @Override
  public Answer evaluate(Scope scope) {
    Map<List<@Nullable Object>, @Nullable Double> values = new HashMap<>();
    scope.grouped().forEach((group, rows) -> values.put(group, reduce(rows)));
    return new Answer(values, reduce(List.of()));
  }

  private @Nullable Double reduce(List<Row> rows) {
    List<Double> numbers = new ArrayList<>();
    for (Row row : counted.apply(rows)) {
      if (value.apply(row) instanceof Number number) {
        numbers.add(number.doubleValue());
      }
    }
    return reducer.of(numbers);
  }
}
