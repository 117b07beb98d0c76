package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.model.table.ZoneNames;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The functions that read the clock, truncate times and extract their parts. */
final class TimeFunctions {
  static final Literal EPOCH = new Literal(LocalDate.EPOCH.atStartOfDay(), DataType.TIMESTAMP);

  private static final Map<String, DatePart> PARTS =
      Map.ofEntries(
          Map.entry("year", DatePart.YEAR),
          Map.entry("quarter", DatePart.QUARTER),
          Map.entry("month", DatePart.MONTH),
          Map.entry("isoyear", DatePart.ISO_YEAR),
          Map.entry("yearofweek", DatePart.ISO_YEAR),
          Map.entry("week", DatePart.ISO_WEEK),
          Map.entry("day", DatePart.DAY),
          Map.entry("doy", DatePart.DAY_OF_YEAR),
          Map.entry("isodow", DatePart.ISO_WEEKDAY),
          Map.entry("dow_iso", DatePart.ISO_WEEKDAY),
          Map.entry("dayofweek_iso", DatePart.ISO_WEEKDAY),
          Map.entry("hour", DatePart.HOUR),
          Map.entry("minute", DatePart.MINUTE));

  private static final String SPARK_UNITS =
      "(?i)year|yyyy|yy|quarter|month|mon|mm|week|day|dd|hour|minute|(milli|micro)?second";

  private TimeFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add(
        List.of("now", "current_timestamp", "statement_timestamp", "transaction_timestamp"),
        TimeFunctions::now);
    functions.add("localtimestamp", args -> Zones.local(now(args), args.zone()));
    functions.add(List.of("current_date", "curdate"), args -> toDate(now(args.expect(0)), args));
    functions.add("dayofmonth", args -> extract(DatePart.DAY, args.expect(1).localDay(0)));
    functions.add("dayofyear", args -> extract(DatePart.DAY_OF_YEAR, args.expect(1).localDay(0)));
    functions.add("weekofyear", args -> extract(DatePart.ISO_WEEK, args.expect(1).localDay(0)));
    functions.add(
        "dayofweek",
        args ->
            Calls.cast(Formulas.plus(Formulas.modulo(isoWeekday(args), 7), 1), DataType.INTEGER));
    functions.add(
        "weekday", args -> Calls.cast(Formulas.plus(isoWeekday(args), -1), DataType.INTEGER));
    functions.add("date", args -> toDate(args.expect(1).get(0), args));
    functions.add("date_trunc", TimeFunctions::dateTrunc);
    functions.add("timezone", args -> atTimeZone(args.with(args.expect(2).get(1), args.get(0))));
    functions.add("extract", TimeFunctions::datePart);
    functions.add(
        "date_part",
        args -> args.isQuery() ? Calls.cast(datePart(args), DataType.DOUBLE) : datePart(args));
    functions.add("AT TIME ZONE", TimeFunctions::atTimeZone);
    for (String name : List.of("year", "quarter", "month", "day", "hour", "minute", "second")) {
      DatePart part = DatePart.valueOf(name.toUpperCase(Locale.ROOT));
      functions.add(name, args -> extract(part, operand(part, args.expect(1), 0)));
    }
  }

  private static Expr now(Arguments args) {
    Expr now = args.expect(0, args.isQuery() ? 1 : 0).environment().now();
    if (args.size() == 1 && args.constantInt(0) < 0) {
      throw args.notConstant(0, "number of places, 0 or more");
    }
    return args.size() == 0 || args.constantInt(0) >= 6
        ? now
        : PeriodFunctions.rounded(args.with(now, args.get(0)));
  }

  private static Expr toDate(Expr value, Arguments args) {
    return Casts.explicit(value, DataType.DATE, args.environment());
  }

  private static Expr operand(DatePart part, Arguments args, int index) {
    return DateUnit.DAY.nestsIn(part.unit()) ? args.localDay(index) : args.localTime(index);
  }

  private static Expr isoWeekday(Arguments args) {
    return extract(DatePart.ISO_WEEKDAY, args.expect(1).localDay(0));
  }

  private static Expr dateTrunc(Arguments args) {
    String name = singular(unitToTruncate(args.expect(2, 3), 0));
    Expr time = args.size() == 2 ? args.time(1) : args.as(1, DataType.TIMESTAMPTZ);
    ZoneId zone =
        args.size() == 2 ? args.zone() : Zones.parse(args.constantText(2), ZoneNames::ofPosix);
    return name.equals("microsecond")
        ? time
        : TimeParts.longSpanStart(name, time, zone)
            .orElseGet(() -> truncate(unit(args.constantText(0)), time, zone));
  }

  /** Implements Spark's {@code trunc(date, unit)}. */
  static Expr truncateDate(Arguments args) {
    Expr date = args.date(0);
    DateUnit unit = unit(unitToTruncate(args, 1));
    if (unit.nestsIn(DateUnit.DAY)) {
      throw Literals.invalid(args.constantText(1), "unit for trunc; use date_trunc");
    }
    return Calls.truncate(unit, date);
  }

  /** Refuses a unit for which Spark would give NULL, and mm, which is no month in PostgreSQL. */
  private static String unitToTruncate(Arguments args, int index) {
    String name = args.constantText(index);
    if (args.isQuery() ? name.equalsIgnoreCase("mm") : !name.matches(SPARK_UNITS)) {
      throw Literals.invalid(name, "unit of time; write one such as 'month' or 'day'");
    }
    return name;
  }

  static Expr microsBetween(Expr start, Expr end) {
    return Calls.of(
        Builtin.MICROS_BETWEEN,
        DataType.BIGINT,
        Calls.cast(start, DataType.TIMESTAMP),
        Calls.cast(end, DataType.TIMESTAMP));
  }

  /** Returns how far a local time is into its unit. */
  static Expr microsInto(DateUnit unit, Expr local) {
    return microsBetween(Calls.truncate(unit, local), local);
  }

  static DateUnit unit(String name) {
    String singular = singular(name);
    return Arrays.stream(DateUnit.values())
        .filter(unit -> unit.sqlName().equals(singular))
        .findFirst()
        .orElseThrow(() -> Literals.invalid(name, "unit of time"));
  }

  private static String singular(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case "yyyy", "yy" -> "year";
      case "mm", "mon" -> "month";
      case "dd" -> "day";
      case "centuries" -> "century";
      case "millennia" -> "millennium";
      case "ms" -> "millisecond";
      case "us" -> "microsecond";
      default -> lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower;
    };
  }

  static Expr truncate(DateUnit unit, Expr time, ZoneId zone) {
    boolean clockMayRepeat =
        time.type().is(DataType.Kind.TIMESTAMPTZ) && !zone.getRules().isFixedOffset();
    if (!clockMayRepeat || DateUnit.DAY.nestsIn(unit)) {
      return Zones.onLocalClock(time, zone, local -> Calls.truncate(unit, local));
    }
    // Going back by elapsed time keeps apart the two hours that repeat when daylight time ends.
    Expr local = Zones.local(time, zone);
    Expr back =
        Calls.of(Builtin.MICROS_BETWEEN, DataType.BIGINT, local, Calls.truncate(unit, local));
    return Calls.addMicros(time, back);
  }

  static Expr extract(DatePart part, Expr local) {
    Expr time = DateUnit.DAY.nestsIn(part.unit()) ? local : Calls.cast(local, DataType.TIMESTAMP);
    return Calls.of(new Operator.Extract(part), DataType.INTEGER, time);
  }

  private static Expr datePart(Arguments args) {
    boolean isQuery = args.expect(2).environment().isQuery();
    String name =
        isQuery && args.constantText(0).equalsIgnoreCase("mm")
            ? "minute"
            : singular(args.constantText(0));
    if (args.get(1).type().is(DataType.Kind.INTERVAL)) {
      return Intervals.field(name, isQuery ? args.get(1) : Intervals.withHoursAsDays(args.get(1)));
    }
    Expr local = args.localTime(1);
    return switch (name) {
      case "epoch" ->
          args.time(1).type().is(DataType.Kind.DATE)
              ? Formulas.divide(epochMicros(args.time(1)), Intervals.MICROS_PER_SECOND)
              : seconds(epochMicros(args.time(1)));
      case "second" -> seconds(microsInto(DateUnit.MINUTE, local));
      case "dow", "dayofweek" -> {
        Expr fromSunday =
            Arithmetic.remainder(extract(DatePart.ISO_WEEKDAY, args.localDay(1)), Literal.of(7));
        yield isQuery ? fromSunday : Arithmetic.add(fromSunday, Literal.of(1));
      }
      default ->
          Optional.ofNullable(PARTS.get(name))
              .map(part -> extract(part, operand(part, args, 1)))
              .or(() -> TimeParts.derived(name, args.time(1), args.zone()))
              .orElseThrow(() -> Literals.invalid(name, "part of a date"));
    };
  }

  static Expr epochMicros(Expr time) {
    Expr utc = Calls.cast(Zones.local(time, ZoneOffset.UTC), DataType.TIMESTAMP);
    return microsBetween(EPOCH, utc);
  }

  static Expr seconds(Expr micros) {
    return shifted(micros, 6);
  }

  /** Moves the decimal point of an integer to the left. */
  static Expr shifted(Expr number, int places) {
    return Arithmetic.multiply(number, Literal.of(BigDecimal.valueOf(1, places)));
  }

  private static Expr atTimeZone(Arguments args) {
    ZoneId zone =
        args.get(1).type().is(DataType.Kind.INTERVAL)
            ? offset(args)
            : Zones.parse(args.constantText(1), ZoneNames::ofPosix);
    return args.get(0).type().is(DataType.Kind.TIMESTAMP)
        ? Zones.instant(args.get(0), zone)
        : Zones.local(args.as(0, DataType.TIMESTAMPTZ), zone);
  }

  private static ZoneId offset(Arguments args) {
    return Literal.valueOf(
            Formulas.divide(Intervals.micros(args.get(1)), Intervals.MICROS_PER_SECOND), Long.class)
        .filter(seconds -> seconds % 60 == 0 && Math.abs(seconds) <= 14 * 3600)
        .map(seconds -> ZoneOffset.ofTotalSeconds(seconds.intValue()))
        .orElseThrow(() -> args.notConstant(1, "offset of whole minutes, up to 14 hours"));
  }
}
