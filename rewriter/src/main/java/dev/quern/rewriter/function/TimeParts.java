package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The functions that extract a part of a time, such as its month or its century. */
final class TimeParts {
  static final Map<String, Integer> YEARS_IN =
      Map.of("decade", 10, "century", 100, "millennium", 1000);

  private TimeParts() {}

  static void register(FunctionRegistry functions) {
    functions.add("extract", TimeParts::named);
    functions.add(
        "date_part",
        args -> args.isQuery() ? Calls.cast(named(args), DataType.DOUBLE) : named(args));
    for (String name : List.of("year", "quarter", "month", "day", "hour", "minute", "second")) {
      DatePart part = DatePart.valueOf(name.toUpperCase(Locale.ROOT));
      functions.add(name, args -> of(part, args.expect(1), 0));
    }
    functions.add("dayofmonth", args -> of(DatePart.DAY, args.expect(1), 0));
    functions.add("dayofyear", args -> of(DatePart.DAY_OF_YEAR, args.expect(1), 0));
    functions.add("weekofyear", args -> of(DatePart.ISO_WEEK, args.expect(1), 0));
    functions.add("dayofweek", args -> asInteger(Formulas.plus(sinceSunday(args.expect(1), 0), 1)));
    functions.add(
        "weekday",
        args -> asInteger(Formulas.plus(of(DatePart.ISO_WEEKDAY, args.expect(1), 0), -1)));
  }

  private static Expr of(DatePart part, Arguments args, int index) {
    return TimeFunctions.extract(
        part, DateUnit.DAY.nestsIn(part.unit()) ? args.localDay(index) : args.localTime(index));
  }

  private static Expr sinceSunday(Arguments args, int index) {
    return Formulas.modulo(of(DatePart.ISO_WEEKDAY, args, index), 7);
  }

  private static Expr asInteger(Expr number) {
    return Calls.cast(number, DataType.INTEGER);
  }

  /** Implements EXTRACT, whose first argument names the part. */
  private static Expr named(Arguments args) {
    String written = args.expect(2).constantText(0);
    boolean isQuery = args.isQuery();
    String name =
        isQuery && written.equalsIgnoreCase("mm") ? "minute" : TimeFunctions.singular(written);
    if (args.isInterval(1)) {
      return Intervals.field(name, isQuery ? args.get(1) : Intervals.withHoursAsDays(args.get(1)));
    }
    Expr time = args.time(1);
    Expr local = args.localTime(1);
    Integer years = YEARS_IN.get(name);
    if (years != null) {
      Expr year = TimeFunctions.extract(DatePart.YEAR, local);
      return Formulas.divide(Formulas.plus(year, (years - 1L) * firstYear(years)), years);
    }
    if (name.startsWith("timezone") && !time.type().is(DataType.Kind.TIMESTAMPTZ)) {
      throw Literals.invalid(name, "part of a date");
    }
    return switch (name) {
      case "year", "quarter", "month", "day", "hour", "minute" ->
          of(DatePart.valueOf(name.toUpperCase(Locale.ROOT)), args, 1);
      case "isoyear", "yearofweek" -> of(DatePart.ISO_YEAR, args, 1);
      case "week" -> of(DatePart.ISO_WEEK, args, 1);
      case "doy" -> of(DatePart.DAY_OF_YEAR, args, 1);
      case "isodow", "dow_iso", "dayofweek_iso" -> of(DatePart.ISO_WEEKDAY, args, 1);
      case "dow", "dayofweek" -> Formulas.plus(sinceSunday(args, 1), isQuery ? 0 : 1);
      case "epoch" ->
          time.type().is(DataType.Kind.DATE)
              ? Formulas.wholeSeconds(TimeFunctions.epochMicros(time))
              : TimeFunctions.seconds(TimeFunctions.epochMicros(time));
      case "second" -> TimeFunctions.seconds(TimeFunctions.microsInto(DateUnit.MINUTE, local));
      case "millisecond" ->
          TimeFunctions.shifted(TimeFunctions.microsInto(DateUnit.MINUTE, local), 3);
      case "microsecond" -> TimeFunctions.microsInto(DateUnit.MINUTE, local);
      case "timezone" -> offsetSeconds(time, args.zone());
      case "timezone_hour" -> Formulas.divide(offsetSeconds(time, args.zone()), 3600);
      case "timezone_minute" ->
          Formulas.modulo(Formulas.divide(offsetSeconds(time, args.zone()), 60), 60);
      default -> throw Literals.invalid(name, "part of a date");
    };
  }

  static Expr offsetSeconds(Expr instant, ZoneId zone) {
    return Formulas.wholeSeconds(
        TimeFunctions.microsBetween(
            Zones.local(instant, ZoneOffset.UTC), Zones.local(instant, zone)));
  }

  /** Returns the start of a decade, century or millennium. */
  static Expr spanStart(Expr local, int years) {
    Expr year = TimeFunctions.extract(DatePart.YEAR, local);
    Expr past = Formulas.modulo(Formulas.plus(year, -firstYear(years)), years);
    return Calls.addMonths(Calls.truncate(DateUnit.YEAR, local), Formulas.times(past, -12));
  }

  /** A decade starts in 2000, but a century in 2001. */
  private static int firstYear(int years) {
    return years == 10 ? 0 : 1;
  }
}
