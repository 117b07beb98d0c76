package dev.quern.conformance.evaluator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A measure's value in each group that it has, and the value that it takes in any other. */
public record Answer(
    Map<List<@Nullable Object>, @Nullable Double> values, @Nullable Double elsewhere) {
  static Answer of(
      Collection<List<@Nullable Object>> groups,
      Function<List<@Nullable Object>, @Nullable Double> value,
      @Nullable Double elsewhere) {
    Map<List<@Nullable Object>, @Nullable Double> values = new HashMap<>();
    groups.forEach(group -> values.put(group, value.apply(group)));
    return new Answer(values, elsewhere);
  }

  /** Returns a query's rows: the keys and then the values, for each group that any measure has. */
  public static List<List<@Nullable Object>> rows(Scope scope, List<Measure> measures) {
    // A query without groups has its one row even if no source row passes the filters.
    List<Row> padding = scope.groups().isEmpty() ? List.of(Row.EMPTY) : List.of();
    Scope padded = new Scope(scope.rows(), scope.groups(), scope.filters(), padding);
    List<Answer> answers = measures.stream().map(measure -> measure.evaluate(padded)).toList();
    Set<List<@Nullable Object>> groups = new HashSet<>(Scope.group(padding, List.of()).keySet());
    answers.forEach(answer -> groups.addAll(answer.groups()));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<@Nullable Object> group : groups) {
      List<@Nullable Object> row = new ArrayList<>(group);
      answers.forEach(answer -> row.add(answer.at(group)));
      rows.add(row);
    }
    return rows;
  }

  Set<List<@Nullable Object>> groups() {
    return values.keySet();
  }

  Set<List<@Nullable Object>> groupsAnd(Set<List<@Nullable Object>> others) {
    Set<List<@Nullable Object>> all = new HashSet<>(groups());
    all.addAll(others);
    return all;
  }

  @Nullable Double at(List<@Nullable Object> group) {
    return values.containsKey(group) ? values.get(group) : elsewhere;
  }
}
