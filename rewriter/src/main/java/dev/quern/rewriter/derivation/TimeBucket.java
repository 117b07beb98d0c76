package dev.quern.rewriter.derivation;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.function.Arithmetic;
import dev.quern.rewriter.function.Calls;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A stored expression that says in which bucket of a unit a time lies.
 *
 * @param start the first moment of that bucket, in the type of {@code time}, from the stored value
 */
record TimeBucket(Expr time, DateUnit unit, Expr start) {
  static Optional<TimeBucket> of(Expr stored, Expr value) {
    if (!(stored instanceof Call call) || !TimeUse.takesLocalTime(call)) {
      return Optional.empty();
    }
    Expr time = call.arg(0);
    if (call.operator() instanceof Operator.Truncate truncate) {
      return Optional.of(new TimeBucket(time, truncate.unit(), value));
    }
    if (call.operator().equals(new Operator.Extract(DatePart.YEAR))) {
      Expr start = Calls.cast(Calls.of(Builtin.YEAR_START, DataType.DATE, value), time.type());
      return Optional.of(new TimeBucket(time, DateUnit.YEAR, start));
    }
    if (call.is(Builtin.CAST) && TimeUse.isLocalTime(call)) {
      Expr start = Calls.cast(value, time.type());
      return ofWholeDays(time, start)
          .or(() -> Optional.of(new TimeBucket(time, DateUnit.DAY, start)));
    }
    if (call.is(Builtin.FROM_LOCAL)) {
      // Where the clock skips midnight, the day starts later than 00:00.
      Expr local = Calls.of(Builtin.TO_LOCAL, DataType.TIMESTAMP, value, call.arg(1));
      return ofWholeDays(time, Calls.truncate(DateUnit.DAY, local));
    }
    return Optional.empty();
  }

  /** Refines a stored year to a month or a quarter, if that number is stored too. */
  TimeBucket refinedBy(Map<Expr, ? extends Expr> stored) {
    for (DatePart part :
        unit == DateUnit.YEAR ? List.of(DatePart.MONTH, DatePart.QUARTER) : List.<DatePart>of()) {
      Expr number =
          stored.get(new Call(new Operator.Extract(part), List.of(time), DataType.INTEGER));
      if (number != null) {
        Literal length = Literal.of(part == DatePart.MONTH ? 1 : 3);
        Expr months = Arithmetic.multiply(Arithmetic.subtract(number, Literal.of(1)), length);
        return new TimeBucket(time, part.unit(), Calls.addMonths(start, months));
      }
    }
    return this;
  }

  private static Optional<TimeBucket> ofWholeDays(Expr stored, Expr value) {
    return of(stored, value).filter(bucket -> DateUnit.DAY.nestsIn(bucket.unit));
  }
}
