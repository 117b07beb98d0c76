package dev.quern.conformance.evaluator;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on the values of some measures, in each group that any of them has. */
record Formula(List<Measure> terms, Arithmetic arithmetic) implements Measure {
  interface Arithmetic {
    @Nullable Double apply(List<@Nullable Double> values);
  }

  /** NULL, or a division by zero, gives NULL. */
  static Formula of(Measure left, DoubleBinaryOperator operator, Measure right) {
    return new Formula(
        List.of(left, right),
        values -> {
          if (values.contains(null)) {
            return null;
          }
          double result = operator.applyAsDouble(values.get(0), values.get(1));
          return Double.isFinite(result) ? result : null;
        });
  }

  @Override
  public Answer evaluate(Scope scope) {
    List<Answer> answers = terms.stream().map(term -> term.evaluate(scope)).toList();
    return Answer.of(
        answers.stream().flatMap(answer -> answer.groups().stream()).toList(),
        group -> arithmetic.apply(answers.stream().map(answer -> answer.at(group)).toList()),
        arithmetic.apply(answers.stream().map(Answer::elsewhere).toList()));
  }

  @Override
  public Measure eachTerm(UnaryOperator<Measure> key) {
    return new Formula(terms.stream().map(term -> term.eachTerm(key)).toList(), arithmetic);
  }

  @Override
  public boolean hasWindow() {
    return terms.stream().anyMatch(Measure::hasWindow);
  }
}
