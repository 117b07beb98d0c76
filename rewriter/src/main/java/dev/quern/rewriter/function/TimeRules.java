package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.time.LocalDateTime;
import java.util.Optional;

/**
 * Moves casts out of truncations and comparisons and drops truncations that change nothing, so that
 * every spelling of "the month of this column" is one expression.
 */
final class TimeRules {
  private TimeRules() {}

  static Optional<Expr> apply(Call call) {
    if (call.operator() instanceof Operator.Truncate truncate) {
      return truncation(truncate.unit(), call.arg(0));
    }
    if (call.operator() instanceof Operator.Extract extract) {
      return extraction(call, extract.part().unit());
    }
    if (call.operator() instanceof Builtin builtin && builtin.mirrored() != null) {
      return comparison(call, builtin);
    }
    if (call.is(Builtin.CAST) && call.type().is(DataType.Kind.DATE)) {
      Expr time = call.arg(0);
      return dateBehind(time)
          .or(() -> withoutTruncation(time, DateUnit.DAY).map(t -> Calls.cast(t, call.type())));
    }
    boolean addsNothing =
        (call.is(Builtin.ADD_MONTHS) || call.is(Builtin.ADD_DAYS) || call.is(Builtin.ADD_MICROS))
            && Literal.valueOf(call.arg(1), Long.class).equals(Optional.of(0L));
    if (addsNothing) {
      return Optional.of(call.arg(0));
    }
    if (call.is(Builtin.ADD_MONTHS) || call.is(Builtin.ADD_DAYS)) {
      return dateBehind(call.arg(0))
          .map(date -> Calls.of(call.operator(), DataType.DATE, date, call.arg(1)))
          .map(date -> Calls.cast(date, call.type()));
    }
    return Optional.empty();
  }

  private static Optional<Expr> truncation(DateUnit unit, Expr time) {
    boolean alreadyTruncated =
        (time.type().is(DataType.Kind.DATE) && unit.nestsIn(DateUnit.DAY))
            || (time instanceof Call inner
                && inner.operator() instanceof Operator.Truncate truncate
                && unit.nestsIn(truncate.unit()));
    if (alreadyTruncated) {
      return Optional.of(time);
    }
    return uncast(time)
        .map(inner -> Calls.cast(Calls.truncate(unit, inner), time.type()))
        .or(() -> withoutTruncation(time, unit).map(inner -> Calls.truncate(unit, inner)));
  }

  private static Optional<Expr> extraction(Call call, DateUnit unit) {
    return uncast(call.arg(0))
        .filter(inner -> DateUnit.DAY.nestsIn(unit))
        .or(() -> withoutTruncation(call.arg(0), unit))
        .map(inner -> Calls.simplify(call.withArg(0, inner)));
  }

  /** Rewrites a comparison of a date with a time stamp as a comparison of two dates. */
  private static Optional<Expr> comparison(Call call, Builtin operator) {
    Optional<Expr> date = dateBehind(call.arg(0));
    Optional<LocalDateTime> bound = Literal.valueOf(call.arg(1), LocalDateTime.class);
    if (date.isEmpty() || bound.isEmpty()) {
      return Optional.empty();
    }
    Literal day = new Literal(bound.get().toLocalDate(), DataType.DATE);
    if (DateUnit.DAY.startsAt(bound.get())) {
      return Optional.of(Calls.test(operator, date.get(), day));
    }
    return switch (operator) {
      case LESS, LESS_OR_EQUAL -> Optional.of(Calls.test(Builtin.LESS_OR_EQUAL, date.get(), day));
      case GREATER, GREATER_OR_EQUAL -> Optional.of(Calls.test(Builtin.GREATER, date.get(), day));
      default -> Optional.empty();
    };
  }

  private static Optional<Expr> withoutTruncation(Expr time, DateUnit needed) {
    return time instanceof Call call
            && call.operator() instanceof Operator.Truncate truncate
            && truncate.unit().nestsIn(needed)
        ? Optional.of(call.arg(0))
        : Optional.empty();
  }

  private static Optional<Expr> dateBehind(Expr time) {
    return uncast(time).filter(inner -> inner.type().is(DataType.Kind.DATE));
  }

  /** Returns the operand of a cast between date and time stamp. */
  private static Optional<Expr> uncast(Expr time) {
    return time instanceof Call call
            && call.is(Builtin.CAST)
            && call.type().isTemporal()
            && call.arg(0).type().isTemporal()
        ? Optional.of(call.arg(0))
        : Optional.empty();
  }
}
