package dev.quern.conformance.evaluator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A measure that is computed for each group and the included dimensions, and then aggregated. */
record Partition(Measure measure, List<Dimension> include, Reducer outer) implements Measure {
  @Override
  public Answer evaluate(Scope scope) {
    List<Dimension> finer = Stream.concat(scope.groups().stream(), include.stream()).toList();
    Answer values = measure.evaluate(new Scope(scope.rows(), finer, scope.filters()));
    Map<List<@Nullable Object>, List<Double>> parts = new HashMap<>();
    for (List<@Nullable Object> key : values.groups()) {
      parts
          .computeIfAbsent(key.subList(0, scope.groups().size()), group -> new ArrayList<>())
          .addAll(Stream.ofNullable(values.at(key)).toList());
    }
    return Answer.of(parts.keySet(), group -> outer.of(parts.getOrDefault(group, List.of())), null);
  }

  /** A spine carries each balance within a partition over its empty periods. */
  @Override
  public Measure eachTerm(UnaryOperator<Measure> key) {
    return hasWindow() ? new Partition(measure.eachTerm(key), include, outer) : key.apply(this);
  }

  @Override
  public boolean hasWindow() {
    return measure.hasWindow();
  }
}
