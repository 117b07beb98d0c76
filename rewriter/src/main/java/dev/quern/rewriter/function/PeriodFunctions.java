package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.model.table.ZoneNames;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** PostgreSQL's functions that build times and intervals, and that compare periods. */
public final class PeriodFunctions {
  /** The parameters of {@code make_interval}, each of which is also the name of a unit. */
  public static final List<String> INTERVAL_PARAMETERS =
      List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

  private PeriodFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("age", Rewrite.inQueries(PeriodFunctions::age));
    functions.add("date_bin", Rewrite.inQueries(TimeBins::dateBin));
    functions.add("make_interval", Rewrite.inQueries(PeriodFunctions::makeInterval));
    functions.add("make_timestamp", Rewrite.inQueries(args -> makeTimestamp(args.expect(6))));
    functions.add("make_timestamptz", Rewrite.inQueries(PeriodFunctions::makeInstant));
    functions.add("OVERLAPS", Rewrite.inQueries(PeriodFunctions::overlaps));
    functions.add("TIMESTAMP(n)", Rewrite.inQueries(PeriodFunctions::rounded));
  }

  private static Expr makeInterval(Arguments args) {
    args.expect(0, INTERVAL_PARAMETERS.size());
    Expr total = Intervals.parse("0 days");
    for (int i = 0; i < args.size(); i++) {
      String unit = INTERVAL_PARAMETERS.get(i);
      Expr amount = unit.equals("secs") ? args.number(i) : args.whole(i);
      total = Intervals.add(total, Intervals.scale(Intervals.unit(unit).orElseThrow(), amount));
    }
    return total;
  }

  private static Expr makeTimestamp(Arguments args) {
    Expr date = CalendarFunctions.makeDate(args.with(args.get(0), args.get(1), args.get(2)));
    Expr hour = Formulas.bounded(args.whole(3), 0, 24, "hour");
    Expr minute = Formulas.bounded(args.whole(4), 0, 59, "minute");
    Expr minutes = Arithmetic.add(Formulas.times(hour, 60), minute);
    Expr seconds = Calls.cast(Formulas.secondsToMicros(args.number(5)), DataType.BIGINT);
    Expr checked =
        Formulas.bounded(
            seconds, 0, Intervals.MICROS_PER_MINUTE, "count of microseconds in a minute");
    Expr micros = Arithmetic.add(Formulas.times(minutes, Intervals.MICROS_PER_MINUTE), checked);
    return Calls.addMicros(Calls.cast(date, DataType.TIMESTAMP), micros);
  }

  private static Expr makeInstant(Arguments args) {
    ZoneId zone =
        args.expect(6, 7).size() == 6 ? args.zone() : args.constantZone(6, ZoneNames::ofPostgres);
    return Zones.instant(makeTimestamp(args), zone);
  }

  /** Rounds a time to some places of a second. PostgreSQL rounds halves away from the year 2000. */
  static Expr rounded(Arguments args) {
    Expr time = args.get(0);
    Expr origin = new Literal(LocalDate.of(2000, 1, 1).atStartOfDay(), DataType.TIMESTAMP);
    Expr micros = TimeFunctions.microsBetween(origin, Zones.local(time, ZoneOffset.UTC));
    long step = BigDecimal.ONE.movePointRight(6 - args.constantInt(1)).longValueExact();
    Expr rest = Formulas.modulo(micros, step);
    Expr change = Arithmetic.subtract(Formulas.times(Formulas.divide(rest, step / 2), step), rest);
    return Calls.addMicros(time, change);
  }

  private static Expr age(Arguments args) {
    if (args.expect(1, 2).size() == 1) {
      return age(args.with(TimeFunctions.today(args), args.time(0)));
    }
    Arguments times = args.with(args.unified());
    Expr end = times.localTime(0);
    Expr start = times.localTime(1);
    return Intervals.ifElse(
        Calls.test(Builtin.LESS, times.get(0), times.get(1)),
        Intervals.negate(ageOfEarlier(end, start)),
        ageOfEarlier(start, end));
  }

  /** Subtracts field by field, and borrows the days of the earlier time's month. */
  private static Expr ageOfEarlier(Expr start, Expr end) {
    Expr rest = CalendarFunctions.microsBeyondMonths(start, end);
    Expr borrowed = Formulas.ifBelow(rest, 0, Literal.of(1), Literal.of(0));
    Expr lastDay = CalendarFunctions.lastDay(Calls.cast(start, DataType.DATE));
    Expr borrowedDays = Arithmetic.multiply(borrowed, CalendarFunctions.dayOfMonth(lastDay));
    Expr micros = Arithmetic.add(rest, Formulas.times(borrowedDays, Intervals.MICROS_PER_DAY));
    Expr months = Arithmetic.subtract(CalendarFunctions.calendarMonths(start, end), borrowed);
    return Intervals.add(
        Intervals.scale(Intervals.unit("month").orElseThrow(), months), Intervals.ofMicros(micros));
  }

  /** Follows the standard's formula, which also says when an unknown end does not matter. */
  private static Expr overlaps(Arguments args) {
    List<Expr> ends = args.with(args.get(0), end(args, 0), args.get(2), end(args, 2)).unified();
    if (!ends.get(0).type().isTemporal()) {
      throw args.mismatch();
    }
    Period first = Period.between(ends.get(0), ends.get(1), args);
    Period second = Period.between(ends.get(2), ends.get(3), args);
    Expr endsAreKnown = Formulas.strict(Literal.TRUE, first.end, second.end);
    Expr startTogether = Calls.and(Calls.equal(first.start, second.start), endsAreKnown);
    return Calls.or(first.startsWithin(second), second.startsWithin(first), startTogether);
  }

  private static Expr end(Arguments args, int start) {
    Expr end = args.get(start + 1);
    return Intervals.isInterval(end) ? args.call("+", args.time(start), end) : end;
  }

  /** A period in ascending order. Its start is known if either of the given ends is. */
  private record Period(Expr start, Expr end) {
    static Period between(Expr a, Expr b, Arguments args) {
      return new Period(
          args.call("least", a, b), Formulas.strict(args.call("greatest", a, b), a, b));
    }

    Expr startsWithin(Period other) {
      return Calls.and(
          Calls.test(Builtin.GREATER, start, other.start),
          Calls.or(
              Calls.test(Builtin.LESS, start, other.end),
              Calls.test(Builtin.LESS, end, other.end)));
    }
  }
}
