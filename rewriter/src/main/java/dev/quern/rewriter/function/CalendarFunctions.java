package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.time.DayOfWeek;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Spark's arithmetic on dates, built from operators that fold on constants. */
final class CalendarFunctions {
  private static final int LAST_YEAR = 9999;
  private static final int LONGEST_MONTH = 31;
  private static final long LONGEST_MONTH_MICROS = LONGEST_MONTH * Intervals.MICROS_PER_DAY;

  private CalendarFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add(
        List.of("date_add", "dateadd"),
        args -> args.size() == 2 ? Calls.addDays(args.date(0), args.whole(1)) : addUnits(args));
    functions.add(
        List.of("date_diff", "datediff"),
        args -> args.size() == 2 ? daysBetween(args) : unitsBetween(args));
    functions.add("timestampadd", CalendarFunctions::addUnits);
    functions.add("timestampdiff", CalendarFunctions::unitsBetween);
    functions.add(
        "date_sub",
        args -> Calls.addDays(args.expect(2).date(0), Arithmetic.negate(args.whole(1))));
    functions.add("add_months", args -> Calls.addMonths(args.expect(2).date(0), args.whole(1)));
    functions.add("months_between", CalendarFunctions::monthsBetween);
    functions.add("last_day", args -> lastDay(args.expect(1).date(0)));
    functions.add("next_day", CalendarFunctions::nextDay);
    functions.add("make_date", CalendarFunctions::makeDate);
  }

  static Expr makeDate(Arguments args) {
    Expr month = args.expect(3).whole(1);
    Expr day = args.whole(2);
    Expr year = args.whole(0);
    if (args.values().stream().allMatch(part -> Literal.valueOf(part, Object.class).isPresent())) {
      return dateOf(year, month, day);
    }
    Expr date = dateOf(year, Formulas.within(month, 1, 12), Formulas.within(day, 1, LONGEST_MONTH));
    Literal comma = Literal.text(", ");
    Expr parts = Formulas.concatAsText(List.of(year, comma, month, comma, day));
    return Formulas.orFail(date, "make_date knows no such day", parts);
  }

  /**
   * Builds a date from a month up to 12 and a day up to 31. A day that does not exist is NULL, or
   * an error if it is a constant.
   */
  static Expr dateOf(Expr year, Expr month, Expr day) {
    Object[] constants =
        Stream.of(year, month, day)
            .flatMap(part -> Literal.valueOf(part, Long.class).stream())
            .toArray();
    if (constants.length == 3) {
      String text = String.format(Locale.ROOT, "%04d-%02d-%02d", constants);
      return Literals.parse(text, DataType.DATE, ZoneOffset.UTC);
    }
    Expr validYear = Calls.cast(Formulas.within(year, 1, LAST_YEAR), DataType.INTEGER);
    Expr january = Calls.of(Builtin.YEAR_START, DataType.DATE, validYear);
    Expr first = Calls.addMonths(january, Formulas.plus(month, -1));
    Expr date = Calls.addDays(first, Formulas.plus(day, -1));
    return Calls.when(Calls.equal(dayOfMonth(date), day), date);
  }

  static Expr lastDay(Expr date) {
    Expr nextMonth = Calls.addMonths(Calls.truncate(DateUnit.MONTH, date), Literal.bigint(1));
    return Calls.addDays(nextMonth, Literal.bigint(-1));
  }

  private static Expr nextDay(Arguments args) {
    String name = args.expect(2).constantText(1).toUpperCase(Locale.ROOT);
    DayOfWeek wanted =
        Stream.of(DayOfWeek.values())
            .filter(day -> name.length() >= 2 && day.name().startsWith(name))
            .findFirst()
            .orElseThrow(() -> Literals.invalid(args.constantText(1), "day of the week"));
    Expr weekday = TimeFunctions.extract(DatePart.ISO_WEEKDAY, args.date(0));
    Expr ahead = Arithmetic.subtract(Literal.of(wanted.getValue() + 6L), weekday);
    return Calls.addDays(args.date(0), Formulas.plus(Formulas.modulo(ahead, 7), 1));
  }

  private static Expr daysBetween(Arguments args) {
    Expr days = Calls.of(Builtin.DAYS_BETWEEN, DataType.BIGINT, args.date(1), args.date(0));
    return Calls.cast(days, DataType.INTEGER);
  }

  /** Returns an interval of one unit, which the first of three arguments names. */
  private static Expr unit(Arguments args) {
    String name = args.expect(3).constantText(0);
    // A lone "m" is refused: other dialects read it as month, but an interval as minute.
    return Intervals.unit(name.equalsIgnoreCase("dayofyear") ? "day" : name)
        .filter(unit -> name.length() > 1)
        .orElseThrow(() -> Literals.invalid(name, "unit of time"));
  }

  private static Expr addUnits(Arguments args) {
    Expr amount = Intervals.scale(unit(args), args.whole(1));
    Expr time = args.time(2);
    Expr start = time.type().is(DataType.Kind.DATE) ? Calls.cast(time, DataType.TIMESTAMP) : time;
    return Intervals.addTo(start, amount, args.environment());
  }

  /** Counts whole units in local time. A month is complete when its day and time recur. */
  private static Expr unitsBetween(Arguments args) {
    Expr unit = unit(args);
    Expr start = args.localTime(1);
    Expr end = args.localTime(2);
    long months = Intervals.partValue(unit, 0).longValue();
    if (months == 0) {
      return Arithmetic.quotient(TimeFunctions.microsBetween(start, end), Intervals.micros(unit));
    }
    return Arithmetic.quotient(inLongMonths(start, end), Literal.of(months * LONGEST_MONTH_MICROS));
  }

  private static Expr monthsBetween(Arguments args) {
    Expr end = args.expect(2, 3).localTime(0);
    Expr start = args.localTime(1);
    Expr isSameDay = Calls.equal(dayOfMonth(start), dayOfMonth(end));
    Expr isWhole = Calls.or(isSameDay, Calls.and(isLastDay(end), isLastDay(start)));
    Expr micros =
        inLongMonths(Calls.truncate(DateUnit.SECOND, start), Calls.truncate(DateUnit.SECOND, end));
    Expr shift = Arithmetic.subtract(clockChange(args, 1), clockChange(args, 0));
    Expr exact = Arithmetic.divide(Arithmetic.add(micros, shift), Literal.of(LONGEST_MONTH_MICROS));
    Expr rounded = Arithmetic.round(exact, 8);
    return Formulas.ifElse(
        isWhole,
        Calls.cast(calendarMonths(start, end), DataType.DOUBLE),
        args.size() == 2 ? rounded : Formulas.ifElse(args.condition(2), rounded, exact));
  }

  /** Returns how far the clock has changed since midnight, from which Spark counts time. */
  private static Expr clockChange(Arguments args, int index) {
    Expr time = args.time(index);
    if (!Intervals.isInstantInSpark(time, args.environment())) {
      return Literal.bigint(0);
    }
    Expr instant = Zones.instant(time, args.environment());
    Expr midnight = TimeFunctions.truncate(DateUnit.DAY, instant, args.zone());
    return Arithmetic.subtract(
        TimeFunctions.microsInto(DateUnit.DAY, args.localTime(index)),
        Calls.of(Builtin.MICROS_BETWEEN, DataType.BIGINT, midnight, instant));
  }

  static Expr dayOfMonth(Expr time) {
    return TimeFunctions.extract(DatePart.DAY, time);
  }

  private static Expr isLastDay(Expr time) {
    Expr date = Calls.cast(time, DataType.DATE);
    return Calls.equal(date, lastDay(date));
  }

  /** Returns the microseconds between two local times as if every month had 31 days. */
  private static Expr inLongMonths(Expr start, Expr end) {
    return Arithmetic.add(
        Formulas.times(calendarMonths(start, end), LONGEST_MONTH_MICROS),
        microsBeyondMonths(start, end));
  }

  /** Returns how much further into its month the end is than the start. */
  static Expr microsBeyondMonths(Expr start, Expr end) {
    return Arithmetic.subtract(
        TimeFunctions.microsInto(DateUnit.MONTH, end),
        TimeFunctions.microsInto(DateUnit.MONTH, start));
  }

  static Expr calendarMonths(Expr start, Expr end) {
    return Arithmetic.subtract(monthNumber(end), monthNumber(start));
  }

  private static Expr monthNumber(Expr time) {
    return Arithmetic.add(
        Formulas.times(TimeFunctions.extract(DatePart.YEAR, time), 12),
        TimeFunctions.extract(DatePart.MONTH, time));
  }
}
