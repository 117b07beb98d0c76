package dev.quern.rewriter.rollup;

import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A call from one local time to another: a cast, a truncation or a constant shift.
 *
 * @param keeps whether it maps each bucket of a unit into one bucket, and start to start
 */
record TimeTransform(Call call, Predicate<DateUnit> keeps) {
  static Optional<TimeTransform> of(Expr expr) {
    if (!(expr instanceof Call call)
        || call.children().isEmpty()
        || !TimeUse.isLocalTime(call)
        || !TimeUse.isLocalTime(call.arg(0))) {
      return Optional.empty();
    }
    if (call.operator() instanceof Operator.Truncate truncate) {
      return Optional.of(new TimeTransform(call, truncate.unit()::nestsIn));
    }
    if (call.is(Builtin.CAST)) {
      return Optional.of(new TimeTransform(call, DateUnit.DAY::nestsIn));
    }
    return call.children().size() == 2
        ? Literal.valueOf(call.arg(1), Long.class)
            .map(amount -> new TimeTransform(call, unit -> shiftsWholeSpans(call, amount, unit)))
        : Optional.empty();
  }

  private static boolean shiftsWholeSpans(Call call, long amount, DateUnit unit) {
    if (call.is(Builtin.ADD_MONTHS)) {
      return unit.nestsIn(DateUnit.MONTH)
          || (unit == DateUnit.QUARTER && amount % 3 == 0)
          || (unit == DateUnit.YEAR && amount % 12 == 0);
    }
    if (call.is(Builtin.ADD_DAYS)) {
      return unit.nestsIn(DateUnit.DAY) || (unit == DateUnit.WEEK && amount % 7 == 0);
    }
    return call.is(Builtin.ADD_MICROS)
        && unit.nestsIn(DateUnit.DAY)
        && unit.startsAt(LocalDate.EPOCH.atStartOfDay().plus(amount, ChronoUnit.MICROS));
  }
}
