package dev.quern.conformance.evaluator;

import java.time.Period;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a value for each group. Each key of a measure's definition wraps the measure so far. */
@FunctionalInterface
public interface Measure {
  Answer evaluate(Scope scope);

  /** Keeps to the rows of one table, where the scope has those of several. */
  default Measure from(Predicate<Row> table) {
    return scope -> evaluate(scope.withRows(scope.rows().stream().filter(table).toList()));
  }

  default Measure window(List<Frame> frames) {
    return new Window(this, frames);
  }

  /** Computes the measure for each group and the included dimensions, and aggregates that. */
  default Measure partition(List<Dimension> include, Reducer outer) {
    return scope -> {
      List<Dimension> finer = Stream.concat(scope.groups().stream(), include.stream()).toList();
      Map<List<@Nullable Object>, List<Double>> parts = new HashMap<>();
      evaluate(new Scope(scope.rows(), finer, scope.filters()))
          .values()
          .forEach(
              (key, value) ->
                  parts
                      .computeIfAbsent(
                          key.subList(0, scope.groups().size()), k -> new ArrayList<>())
                      .addAll(Stream.ofNullable(value).toList()));
      return Answer.of(
          parts.keySet(), group -> outer.of(parts.getOrDefault(group, List.of())), null);
    };
  }

  /** Computes the measure as if each row's date lay that much the other way. */
  default Measure shift(Period by) {
    Function<Row, Row> move =
        row -> row.time() == null ? row : row.with(Row.TIME, row.time().minus(by));
    return scope -> evaluate(scope.withRows(scope.rows().stream().map(move).toList()));
  }

  default Measure spine(Dimension date) {
    return new Spine(this, date);
  }

  default Measure fill(double constant) {
    return scope -> {
      Answer answer = evaluate(scope);
      return Answer.of(
          answer.groups(),
          group -> Objects.requireNonNullElse(answer.at(group), constant),
          Objects.requireNonNullElse(answer.elsewhere(), constant));
    };
  }

  /** Applies {@code FILTER}, which acts as a filter of the query but removes no group. */
  default Measure filter(Condition condition) {
    return scope -> {
      List<Condition> filters =
          Stream.concat(scope.filters().stream(), Stream.of(condition)).toList();
      Answer filtered = evaluate(new Scope(scope.rows(), scope.groups(), filters));
      return Answer.of(evaluate(scope).groups(), filtered::at, filtered.elsewhere());
    };
  }

  /** Does arithmetic with another measure. NULL, or a division by zero, gives NULL. */
  default Measure combine(DoubleBinaryOperator operator, Measure other) {
    return scope -> {
      Answer left = evaluate(scope);
      Answer right = other.evaluate(scope);
      return Answer.of(
          left.groupsAnd(right.groups()),
          group -> apply(operator, left.at(group), right.at(group)),
          apply(operator, left.elsewhere(), right.elsewhere()));
    };
  }

  private static @Nullable Double apply(
      DoubleBinaryOperator operator, @Nullable Double left, @Nullable Double right) {
    if (left == null || right == null) {
      return null;
    }
    double result = operator.applyAsDouble(left, right);
    return Double.isFinite(result) ? result : null;
  }
}
