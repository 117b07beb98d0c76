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

/** The functions that read the clock, truncate times and move them between zones. */
final class TimeFunctions {
  static final Literal EPOCH = new Literal(LocalDate.EPOCH.atStartOfDay(), DataType.TIMESTAMP);

  private static final String SPARK_UNITS =
      "(?i)year|yyyy|yy|quarter|month|mon|mm|week|day|dd|hour|minute|(milli|micro)?second";

  private TimeFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add(
        List.of("now", "current_timestamp", "statement_timestamp", "transaction_timestamp"),
        TimeFunctions::now);
    functions.add("localtimestamp", args -> Zones.local(now(args), args.zone()));
    functions.add(List.of("current_date", "curdate"), args -> today(args.expect(0)));

    functions.add("date", args -> args.expect(1).cast(0, DataType.DATE));
    functions.add("date_trunc", TimeFunctions::dateTrunc);
    functions.add("timezone", args -> atTimeZone(args.with(args.expect(2).get(1), args.get(0))));

    functions.add("AT TIME ZONE", TimeFunctions::atTimeZone);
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

  static Expr today(Arguments args) {
    return Casts.explicit(args.environment().now(), DataType.DATE, args.environment());
  }

  private static Expr dateTrunc(Arguments args) {
    String name = singular(unitToTruncate(args.expect(2, 3), 0));
    Expr time = args.size() == 2 ? args.time(1) : args.as(1, DataType.TIMESTAMPTZ);
    ZoneId zone = args.size() == 2 ? args.zone() : args.constantZone(2, ZoneNames::ofPosix);
    if (name.equals("microsecond")) {
      return time;
    }
    Integer years = TimeParts.YEARS_IN.get(name);
    return years == null
        ? truncate(unit(args.constantText(0)), time, zone)
        : Zones.onLocalClock(time, zone, local -> TimeParts.spanStart(local, years));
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

  private static DateUnit unit(String name) {
    String singular = singular(name);
    return Arrays.stream(DateUnit.values())
        .filter(unit -> unit.sqlName().equals(singular))
        .findFirst()
        .orElseThrow(() -> Literals.invalid(name, "unit of time"));
  }

  static String singular(String name) {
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
    Expr back = microsBetween(local, Calls.truncate(unit, local));
    return Calls.addMicros(time, back);
  }

  static Expr extract(DatePart part, Expr local) {
    Expr time = DateUnit.DAY.nestsIn(part.unit()) ? local : Calls.cast(local, DataType.TIMESTAMP);
    return Calls.of(new Operator.Extract(part), DataType.INTEGER, time);
  }

  static Expr epochMicros(Expr time) {
    return microsBetween(EPOCH, Zones.local(time, ZoneOffset.UTC));
  }

  static Expr seconds(Expr micros) {
    return shifted(micros, 6);
  }

  /** Moves the decimal point of an integer to the left. */
  static Expr shifted(Expr number, int places) {
    return Arithmetic.multiply(number, Literal.of(BigDecimal.valueOf(1, places)));
  }

  private static Expr atTimeZone(Arguments args) {
    ZoneId zone = args.isInterval(1) ? offset(args) : args.constantZone(1, ZoneNames::ofPosix);
    return args.type(0).is(DataType.Kind.TIMESTAMP)
        ? Zones.instant(args.get(0), zone)
        : Zones.local(args.as(0, DataType.TIMESTAMPTZ), zone);
  }

  private static ZoneId offset(Arguments args) {
    return Literal.valueOf(Formulas.wholeSeconds(Intervals.micros(args.get(1))), Long.class)
        .filter(seconds -> seconds % 60 == 0 && Math.abs(seconds) <= 14 * 3600)
        .map(seconds -> ZoneOffset.ofTotalSeconds(seconds.intValue()))
        .orElseThrow(() -> args.notConstant(1, "offset of whole minutes, up to 14 hours"));
  }
}
