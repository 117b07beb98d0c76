package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Aggregate;
import dev.quern.rewriter.algebra.AggregateFunction;
import dev.quern.rewriter.algebra.Assignment;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Field;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.Relation;
import dev.quern.rewriter.algebra.SortKey;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;

/**
 * A call of {@code generate_series}, computed as a value for each of some numbered rows.
 *
 * @param step in the series' type, or an interval for times
 */
public record GenerateSeries(Expr start, Expr stop, Expr step, SqlEnvironment environment) {
  public static final String FUNCTION = "generate_series";

  private static final long MAX_STEPS = 100_000;

  public static GenerateSeries of(List<Expr> operands, SqlEnvironment environment) {
    Arguments args = new Arguments(FUNCTION, operands, environment).expect(2, 3);
    if (operands.stream().anyMatch(Expr::isRandom)) {
      throw QueryErrors.unsupported("generate_series cannot take a random value");
    }
    boolean isOfTimes =
        args.size() == 3
            && (args.isInterval(2) || args.type(0).isTemporal() || args.type(1).isTemporal());
    return isOfTimes ? ofTimes(args) : ofNumbers(args);
  }

  /** As in PostgreSQL, dates and quoted text become instants. */
  private static GenerateSeries ofTimes(Arguments args) {
    DataType type =
        CommonTypes.common(args.type(0), args.type(1))
            .filter(DataType.TIMESTAMP::equals)
            .orElse(DataType.TIMESTAMPTZ);
    return new GenerateSeries(
        args.as(0, type), args.as(1, type), args.as(2, DataType.INTERVAL), args.environment());
  }

  private static GenerateSeries ofNumbers(Arguments args) {
    List<Expr> numbers =
        args.with(args.number(0), args.number(1), args.size() == 3 ? args.number(2) : Literal.of(1))
            .unified();
    if (!numbers.get(0).type().isExactNumber()) {
      throw args.mismatch();
    }
    return new GenerateSeries(numbers.get(0), numbers.get(1), numbers.get(2), args.environment());
  }

  /** Repeats each row of {@code input} for each value, which becomes its last field. */
  public Relation after(Relation input) {
    Assignment first = Assignment.of(start);
    Assignment last = Assignment.of(stop);
    Expr steps = steps();
    Assignment bound = Assignment.of(limited(steps));
    long most = Literal.valueOf(steps, Long.class).orElse(MAX_STEPS);
    Field number = new Field("number", DataType.BIGINT);
    Relation numbered =
        new Relation.Join(
            Relation.Join.Kind.INNER,
            input.extend(List.of(first, last, bound)),
            new Relation.Numbers(number, Math.max(0, most) + 1),
            Calls.test(Builtin.LESS_OR_EQUAL, number, bound.field()));
    // Even adding zero days would move a start that lies in an hour that the clock repeats.
    Expr isStart = Calls.equal(number, Literal.bigint(0));
    Expr moved = value(first.field(), number);
    boolean isInstant = start.type().is(DataType.Kind.TIMESTAMPTZ);
    var value = Assignment.of(isInstant ? Formulas.ifElse(isStart, first.field(), moved) : moved);
    Builtin upTo = size().signum() < 0 ? Builtin.GREATER_OR_EQUAL : Builtin.LESS_OR_EQUAL;
    Expr hasNotPassed = Calls.test(upTo, value.field(), last.field());
    return new Relation.Sort(
        numbered
            .extend(List.of(value))
            .filter(hasNotPassed)
            .extend(Assignment.of(List.of(Calls.cast(value.field(), start.type())))),
        List.of(SortKey.ascending(number)));
  }

  private boolean isOfTimes() {
    return start.type().isTemporal();
  }

  /** Returns the step as a number, or for times its shortest length in microseconds. */
  private BigDecimal size() {
    Expr size = isOfTimes() ? Intervals.micros(step) : step;
    BigDecimal known = new BigDecimal(Literal.valueOf(size, Number.class).orElse(0).toString());
    if (known.signum() == 0) {
      throw QueryErrors.invalidValue(
          "The step of generate_series must be a constant other than zero");
    }
    if (!isOfTimes() || !Intervals.hasMonths(step)) {
      return known;
    }
    if (Intervals.partValue(step, 1).signum() != 0 || !Intervals.isWholeDays(step)) {
      throw QueryErrors.unsupported(
          "The step of generate_series cannot have both months and finer parts");
    }
    return Intervals.partValue(step, 0).multiply(BigDecimal.valueOf(28 * Intervals.MICROS_PER_DAY));
  }

  /** Returns an upper bound on the number of steps, allowing for a change of the clock. */
  private Expr steps() {
    if (!isOfTimes()) {
      return Arithmetic.quotient(Arithmetic.subtract(stop, start), step);
    }
    Expr span = Calls.of(Builtin.MICROS_BETWEEN, DataType.BIGINT, start, stop);
    return Formulas.plus(Formulas.divide(span, size().longValueExact()), 1);
  }

  /** Fails on too many steps by casting the message to a number, so that the error quotes it. */
  private static Expr limited(Expr steps) {
    String message = "generate_series may take " + MAX_STEPS + " steps at most";
    if (Literal.valueOf(steps, Long.class).filter(known -> known > MAX_STEPS).isPresent()) {
      throw QueryErrors.limitExceeded(message);
    }
    if (steps instanceof Literal) {
      return steps;
    }
    Expr isTooMany = Calls.test(Builtin.GREATER, steps, Literal.of(MAX_STEPS));
    Expr text = Formulas.ifElse(isTooMany, Literal.text(message), Calls.cast(steps, DataType.TEXT));
    return Calls.cast(text, DataType.BIGINT);
  }

  private Expr value(Field first, Field number) {
    if (!isOfTimes()) {
      return Arithmetic.add(first, Arithmetic.multiply(number, step));
    }
    ZoneId zone = environment.zone();
    Expr distance = Intervals.scale(step, number);
    boolean meetsClockChanges =
        first.type().is(DataType.Kind.TIMESTAMPTZ) && !zone.getRules().isFixedOffset();
    boolean hasDays = Intervals.partValue(step, 1).signum() != 0;
    if (meetsClockChanges && hasDays && !Intervals.isWholeDays(step)) {
      throw QueryErrors.unsupported(
          "In a zone with daylight time, the step of generate_series cannot have both days and finer parts");
    }
    if (!Intervals.hasMonths(step) && !(meetsClockChanges && hasDays)) {
      return Intervals.addTo(first, distance, zone);
    }
    // PostgreSQL adds step by step. So a day that a short month has moved back stays back, and a
    // time that the clock has skipped stays shifted.
    Expr moved = Intervals.addTo(Zones.local(first, zone), distance, zone);
    Expr local = moved;
    if (Intervals.hasMonths(step)) {
      Expr day = CalendarFunctions.dayOfMonth(moved);
      Expr earliest = running(AggregateFunction.MIN, day, first, number);
      local = Calls.addDays(moved, Arithmetic.subtract(earliest, day));
    }
    if (meetsClockChanges) {
      Expr skipped =
          TimeFunctions.microsBetween(moved, Zones.local(Zones.instant(moved, zone), zone));
      local = Calls.addMicros(local, running(AggregateFunction.MAX, skipped, first, number));
    }
    return Casts.explicit(local, first.type(), environment);
  }

  private static Expr running(AggregateFunction extreme, Expr value, Field first, Field number) {
    Aggregate function = Aggregate.of(extreme, value.type(), value);
    return WindowFunctions.over(function, List.of(first), List.of(SortKey.ascending(number)), null);
  }
}
