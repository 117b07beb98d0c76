package dev.quern.conformance;

import static java.util.stream.Collectors.joining;

import dev.quern.conformance.evaluator.Answer;
import dev.quern.conformance.evaluator.Condition;
import dev.quern.conformance.evaluator.Dimension;
import dev.quern.conformance.evaluator.Measure;
import dev.quern.conformance.evaluator.Row;
import dev.quern.conformance.evaluator.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A random query, in SQL and for the evaluator. */
record RandomQuestion(String sql, Scope scope, List<Measure> measures) {
  /** Writes a query of the measures, now and then with a {@code FILTER}. */
  static RandomQuestion of(
      Dice dice, String from, Scope scope, List<Written> chosen, Supplier<Condition> conditions) {
    List<String> columns = new ArrayList<>(scope.groups().stream().map(Dimension::sql).toList());
    List<Measure> measures = new ArrayList<>();
    for (Written each : chosen) {
      Condition filter = dice.oneIn(8) ? conditions.get() : null;
      columns.add(
          "MEASURE(%s)%s"
              .formatted(
                  each.text(), filter == null ? "" : " FILTER (WHERE " + filter.sql() + ")"));
      measures.add(filter == null ? each.measure() : each.measure().filter(filter));
    }
    String where = scope.filters().stream().map(Condition::sql).collect(joining(" AND "));
    return new RandomQuestion(
        "SELECT %s FROM %s%s GROUP BY ALL"
            .formatted(String.join(", ", columns), from, where.isEmpty() ? "" : " WHERE " + where),
        scope,
        measures);
  }

  /** Compares a dimension with the values that it has in random rows, or with NULL. */
  static Condition condition(Dice dice, Dimension dimension, List<Row> rows) {
    List<Object> values =
        dice.some(rows, 6, 6).stream()
            .flatMap(row -> Stream.ofNullable(dimension.of(row)))
            .toList();
    if (values.isEmpty() || dice.oneIn(12)) {
      return new Condition(
          dimension.sql() + " IS NULL", List.of(dimension), row -> dimension.of(row) == null);
    }
    Object value = values.get(0);
    Object high = values.stream().max(Dimension::compare).orElseThrow();
    String literal = Table.literal(value);
    return switch (dice.below(6)) {
      case 0 -> Condition.on(dimension, "@ = " + literal, value::equals);
      case 1 -> Condition.on(dimension, "@ <> " + literal, it -> !it.equals(value));
      case 2 -> Condition.on(dimension, "@ <= " + literal, it -> Dimension.compare(it, value) <= 0);
      case 3 -> Condition.on(dimension, "@ >= " + literal, it -> Dimension.compare(it, value) >= 0);
      case 4 ->
          Condition.on(
              dimension,
              values.stream().map(Table::literal).collect(joining(", ", "@ IN (", ")")),
              values::contains);
      default ->
          Condition.on(
              dimension,
              "@ BETWEEN " + literal + " AND " + Table.literal(high),
              it -> Dimension.compare(it, value) >= 0 && Dimension.compare(it, high) <= 0);
    };
  }

  List<List<@Nullable Object>> expected() {
    return Answer.rows(scope, measures);
  }
}
