package dev.quern.conformance.evaluator;

import java.time.Period;

/** A measure as if each row's date lay that much the other way. */
record Shift(Measure measure, Period by) implements Measure {
  @Override
  public Answer evaluate(Scope scope) {
    return measure.evaluate(scope.withRows(scope.rows().stream().map(this::moved).toList()));
  }

  private Row moved(Row row) {
    return row.time() == null ? row : row.with(Row.TIME, row.time().minus(by));
  }

  @Override
  public boolean hasWindow() {
    return measure.hasWindow();
  }
}
