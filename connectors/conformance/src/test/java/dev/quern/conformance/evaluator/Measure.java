package dev.quern.conformance.evaluator;

import java.time.Period;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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

  default Measure partition(List<Dimension> include, Reducer outer) {
    return new Partition(this, include, outer);
  }

  default Measure shift(Period by) {
    return eachTerm(term -> new Shift(term, by));
  }

  default Measure spine(Dimension date) {
    return eachTerm(term -> new Spine(term, date));
  }

  default Measure fill(double constant) {
    return new Formula(
        List.of(this), values -> Objects.requireNonNullElse(values.get(0), constant));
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

  default Measure combine(DoubleBinaryOperator operator, Measure other) {
    return Formula.of(this, operator, other);
  }

  /** Gives a key to each of the measures that this one is computed from, or else to itself. */
  default Measure eachTerm(UnaryOperator<Measure> key) {
    return key.apply(this);
  }

  default boolean hasWindow() {
    return false;
  }
}
