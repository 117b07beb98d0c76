package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Intervals as their months, days and microseconds, which are added to a time in that order. */
final class Intervals {
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

  private static final int DAYS_PER_MONTH = 30;
  private static final Literal ZERO = Literal.bigint(0);
  private static final Pattern TERM =
      Pattern.compile(
          """
          \\G\\s*(?:(?<sign>[+-]?)(?<hours>\\d{1,9}):(?<minutes>[0-5]\\d)(?::(?<seconds>\\d\\d(?:\\.\\d+)?))?
          |(?<amount>[+-]?\\s*\\d{1,18}(?:\\.\\d{1,18})?)\\s*(?<unit>[a-z]+))\\s*
          """,
          Pattern.COMMENTS);

  private static final Pattern ISO =
      Pattern.compile("p((?:-?\\d+[ymwd]){0,4})(?:t((?:-?[\\d.]+[hms]){1,3}))?");

  private Intervals() {}

  static boolean isInterval(Expr value) {
    return value.type().is(DataType.Kind.INTERVAL);
  }

  static Expr negate(Expr interval) {
    return scale(interval, Literal.of(-1));
  }

  static Expr parse(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.endsWith(" ago")) {
      return negate(parse(lower.replaceFirst(" ago$", " ")));
    }
    Matcher term = TERM.matcher(withoutIsoLetters(lower));
    Expr total = constant(0, 0, 0);
    int end = 0;
    while (term.find()) {
      total = add(total, term.group("unit") == null ? clockTime(term) : amount(term, text));
      end = term.end();
    }
    if (end == 0 || end < term.regionEnd()) {
      throw Literals.invalid(text, "interval; write it as '3 days' or '1 month 2 hours'");
    }
    return total;
  }

  /** Recognizes text such as {@code n || ' days'}, and returns the interval that it stands for. */
  static Optional<Expr> fromConcatenation(Expr text) {
    if (text instanceof Call joined
        && joined.is(Builtin.CONCAT)
        && joined.children().size() == 2
        && joined.arg(0) instanceof Call digits
        && digits.is(Builtin.CAST)
        && CommonTypes.isWhole(digits.arg(0).type())) {
      return Literal.valueOf(joined.arg(1), String.class)
          .flatMap(name -> unit(name.strip()))
          .map(unit -> scale(unit, digits.arg(0)));
    }
    return Optional.empty();
  }

  /** Rewrites an ISO duration. In {@code P1MT2M}, the first M is months and the second minutes. */
  private static String withoutIsoLetters(String text) {
    Matcher iso = ISO.matcher(text);
    return iso.matches()
        ? iso.group(1).replace("m", "mon") + Objects.requireNonNullElse(iso.group(2), "")
        : text;
  }

  private static Expr clockTime(Matcher term) {
    long minutes = Long.parseLong(term.group("hours")) * 60 + Long.parseLong(term.group("minutes"));
    BigDecimal seconds =
        new BigDecimal(Objects.requireNonNullElse(term.group("seconds"), "0"))
            .add(BigDecimal.valueOf(minutes * 60));
    long micros = whole(seconds.movePointRight(6).setScale(0, RoundingMode.HALF_EVEN));
    return constant(0, 0, term.group("sign").equals("-") ? -micros : micros);
  }

  private static Expr amount(Matcher term, String text) {
    Expr unit = unit(term.group("unit")).orElseThrow(() -> Literals.invalid(text, "interval"));
    BigDecimal amount = new BigDecimal(term.group("amount").replaceAll("\\s", ""));
    BigDecimal months = amount.multiply(partValue(unit, 0));
    if (partValue(unit, 0).intValue() > 1) {
      months = months.setScale(0, RoundingMode.HALF_UP);
    }
    BigDecimal days = amount.multiply(partValue(unit, 1)).add(carry(months, DAYS_PER_MONTH));
    BigDecimal micros = amount.multiply(partValue(unit, 2)).add(carry(days, MICROS_PER_DAY));
    return constant(whole(months), whole(days), whole(micros.setScale(0, RoundingMode.HALF_DOWN)));
  }

  private static long whole(BigDecimal amount) {
    return amount.toBigInteger().longValueExact();
  }

  /** Converts the fractional part of an amount to the next finer unit. */
  private static BigDecimal carry(BigDecimal amount, long finerPerUnit) {
    return amount.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(finerPerUnit));
  }

  static BigDecimal partValue(Expr unit, int index) {
    return BigDecimal.valueOf(Literal.valueOf(part(unit, index), Long.class).orElseThrow());
  }

  static Optional<Expr> unit(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "year", "years", "yr", "yrs", "y" -> constant(12, 0, 0);
          case "quarter", "quarters" -> constant(3, 0, 0);
          case "month", "months", "mon", "mons" -> constant(1, 0, 0);
          case "week", "weeks", "w" -> constant(0, 7, 0);
          case "day", "days", "d" -> constant(0, 1, 0);
          case "hour", "hours", "hr", "hrs", "h" -> constant(0, 0, MICROS_PER_HOUR);
          case "minute", "minutes", "min", "mins", "m" -> constant(0, 0, MICROS_PER_MINUTE);
          case "second", "seconds", "sec", "secs", "s" -> constant(0, 0, MICROS_PER_SECOND);
          case "millisecond", "milliseconds", "ms" -> constant(0, 0, 1000);
          case "microsecond", "microseconds", "us" -> constant(0, 0, 1);
          default -> null;
        });
  }

  private static Expr constant(long months, long days, long micros) {
    return of(Literal.bigint(months), Literal.bigint(days), Literal.bigint(micros));
  }

  /** Converts elapsed time to an interval of whole days and microseconds. */
  static Expr ofMicros(Expr micros) {
    Literal day = Literal.bigint(MICROS_PER_DAY);
    return of(ZERO, Arithmetic.quotient(micros, day), Arithmetic.remainder(micros, day));
  }

  /** Returns a field as EXTRACT reads it, so hours never carry into days. */
  static Expr field(String name, Expr interval) {
    Expr years = Formulas.divide(part(interval, 0), 12);
    if (name.equals("epoch")) {
      // Here a year has 365.25 days, which is 126 hours more than its months.
      return TimeFunctions.seconds(
          Arithmetic.add(micros(interval), Formulas.times(years, 126 * MICROS_PER_HOUR)));
    }
    Expr value =
        switch (name) {
          case "year" -> years;
          case "month" -> Formulas.modulo(part(interval, 0), 12);
          case "day" -> part(interval, 1);
          case "hour" -> Formulas.divide(part(interval, 2), MICROS_PER_HOUR);
          case "minute" ->
              Formulas.divide(
                  Formulas.modulo(part(interval, 2), MICROS_PER_HOUR), MICROS_PER_MINUTE);
          case "second" ->
              TimeFunctions.seconds(Formulas.modulo(part(interval, 2), MICROS_PER_MINUTE));
          default -> throw Literals.invalid(name, "part of an interval");
        };
    return ifKnown(value, interval);
  }

  /** Makes the value NULL if any part of the interval is NULL. */
  private static Expr ifKnown(Expr value, Expr interval) {
    Stream<Expr> parts = Stream.of(part(interval, 0), part(interval, 1), part(interval, 2));
    return Formulas.strict(value, parts.filter(part -> !part.equals(value)).toArray(Expr[]::new));
  }

  private static Expr of(Expr months, Expr days, Expr micros) {
    return new Call(Builtin.INTERVAL, List.of(months, days, micros), DataType.INTERVAL);
  }

  private static Expr part(Expr interval, int index) {
    if (interval instanceof Call call && call.is(Builtin.INTERVAL)) {
      return call.arg(index);
    }
    if (Literal.isNull(interval)) {
      return Literal.nullOf(DataType.BIGINT);
    }
    throw QueryErrors.unsupported("An interval can only be scaled, or added to a date or time");
  }

  private static Expr mapParts(IntFunction<Expr> part) {
    return of(part.apply(0), part.apply(1), part.apply(2));
  }

  private static Expr mapNonZero(Expr interval, UnaryOperator<Expr> change) {
    return mapParts(i -> isZero(part(interval, i)) ? ZERO : change.apply(part(interval, i)));
  }

  static Expr add(Expr left, Expr right) {
    return mapParts(i -> Calls.of(Builtin.ADD, DataType.BIGINT, part(left, i), part(right, i)));
  }

  static Expr scale(Expr interval, Expr factor) {
    if (CommonTypes.isWhole(factor.type())) {
      Expr whole = Calls.cast(factor, DataType.BIGINT);
      return mapNonZero(interval, part -> Arithmetic.multiply(part, whole));
    }
    return scaleWithCarry(
        interval, part -> Arithmetic.multiply(part, Calls.cast(factor, DataType.DOUBLE)));
  }

  static Expr scale(Expr interval, Expr factor, Language language) {
    return roundsToMonths(interval, language) && !CommonTypes.isWhole(factor.type())
        ? nearestMonths(Arithmetic.multiply(part(interval, 0), factor))
        : scale(interval, factor);
  }

  static Expr divide(Expr interval, Expr divisor) {
    return scaleWithCarry(interval, part -> Arithmetic.divide(part, divisor));
  }

  static Expr divide(Expr interval, Expr divisor, Language language) {
    return roundsToMonths(interval, language)
        ? nearestMonths(Arithmetic.divide(part(interval, 0), divisor))
        : divide(interval, divisor);
  }

  /** Spark rounds an interval of years and months to a month. */
  private static boolean roundsToMonths(Expr interval, Language language) {
    boolean isOfMonths = hasMonths(interval) && isZero(part(interval, 1)) && isWholeDays(interval);
    return language == Language.DEFINITION && isOfMonths;
  }

  private static Expr nearestMonths(Expr months) {
    return of(nearest(Arithmetic.round(months, 0)), ZERO, ZERO);
  }

  /** Scales each part. As in PostgreSQL, a fraction of a month or day carries to the next part. */
  private static Expr scaleWithCarry(Expr interval, UnaryOperator<Expr> scaling) {

    Expr scaled = mapNonZero(interval, scaling);
    Expr months = part(scaled, 0);
    Expr days = part(scaled, 1);
    Expr carriedDays = Arithmetic.round(Formulas.times(fraction(months), DAYS_PER_MONTH), 6);
    Expr partOfDay = Arithmetic.add(fraction(days), fraction(carriedDays));
    Expr carriedMicros = nearest(Formulas.times(partOfDay, MICROS_PER_DAY));
    Expr wholeDays = Arithmetic.add(truncated(days), truncated(carriedDays));
    return of(
        truncated(months),
        Arithmetic.add(wholeDays, Formulas.divide(carriedMicros, MICROS_PER_DAY)),
        nearest(Arithmetic.add(part(scaled, 2), Formulas.modulo(carriedMicros, MICROS_PER_DAY))));
  }

  private static Expr truncated(Expr number) {
    return nearest(FunctionTable.call("trunc", number));
  }

  private static Expr fraction(Expr number) {
    return Arithmetic.subtract(number, FunctionTable.call("trunc", number));
  }

  private static Expr nearest(Expr number) {
    return Calls.cast(number, DataType.BIGINT);
  }

  static Expr ifElse(Expr condition, Expr then, Expr otherwise) {
    return mapParts(
        i ->
            part(then, i).equals(part(otherwise, i))
                ? part(then, i)
                : Formulas.ifElse(condition, part(then, i), part(otherwise, i)));
  }

  static Expr sum(Expr interval) {
    return mapNonZero(interval, part -> nearest(AggregateFunctions.sum(ifKnown(part, interval))));
  }

  /** Returns the microseconds of an interval, if it is the difference of two times. */
  static Optional<Expr> elapsed(Expr interval) {
    return part(interval, 2) instanceof Call rest
            && rest.is(Builtin.REMAINDER)
            && ofMicros(rest.arg(0)).equals(interval)
        ? Optional.of(rest.arg(0))
        : Optional.empty();
  }

  static boolean hasMonths(Expr interval) {
    return !isZero(part(interval, 0));
  }

  /** Returns the length, with a month as 30 days. */
  static Expr micros(Expr interval) {
    Expr days =
        Arithmetic.add(
            Arithmetic.multiply(part(interval, 0), Literal.bigint(DAYS_PER_MONTH)),
            part(interval, 1));
    return Arithmetic.add(
        Arithmetic.multiply(days, Literal.bigint(MICROS_PER_DAY)), part(interval, 2));
  }

  static boolean isWholeDays(Expr interval) {
    return isZero(part(interval, 2));
  }

  /** Adds an interval. Months and days move the local time, and microseconds are elapsed time. */
  static Expr addTo(Expr time, Expr interval, ZoneId zone) {
    Expr moved = time;
    if (hasMonths(interval)) {
      moved = Zones.onLocalClock(moved, zone, local -> Calls.addMonths(local, part(interval, 0)));
    }
    if (!isZero(part(interval, 1))) {
      moved = Zones.onLocalClock(moved, zone, local -> Calls.addDays(local, part(interval, 1)));
    }
    return isWholeDays(interval) ? moved : Calls.addMicros(moved, part(interval, 2));
  }

  /** Adds an interval. A Spark TIMESTAMP is an instant, and keeps its offset in a repeated hour. */
  static Expr addTo(Expr time, Expr interval, SqlEnvironment environment) {
    ZoneId zone = environment.zone();
    boolean isInstant = time.type().is(DataType.Kind.TIMESTAMPTZ);
    if (!isInstantInSpark(time, environment) || (!isInstant && isWholeDays(interval))) {
      return addTo(time, interval, zone);
    }
    Expr instant = Zones.instant(time, environment);
    Expr local = Zones.local(instant, zone);
    Expr target = addTo(local, of(part(interval, 0), part(interval, 1), ZERO), zone);
    if (!target.equals(local)) {
      Expr atSameOffset = Calls.addMicros(instant, TimeFunctions.microsBetween(local, target));
      instant = Zones.preferring(atSameOffset, target, zone);
    }
    return Casts.explicit(Calls.addMicros(instant, part(interval, 2)), time.type(), environment);
  }

  /** Returns whether it matters that Spark reads the time as an instant. */
  static boolean isInstantInSpark(Expr time, SqlEnvironment environment) {
    return !environment.isQuery()
        && !environment.zone().getRules().isFixedOffset()
        && !time.type().is(DataType.Kind.DATE)
        && !Zones.isZoneless(time);
  }

  /** Carries hours into days, since Spark's intervals do not keep the two apart. */
  static Expr withHoursAsDays(Expr interval) {
    return hasMonths(interval) || isWholeDays(interval) || elapsed(interval).isPresent()
        ? interval
        : ofMicros(micros(interval));
  }

  private static boolean isZero(Expr part) {
    return part.equals(ZERO);
  }
}
