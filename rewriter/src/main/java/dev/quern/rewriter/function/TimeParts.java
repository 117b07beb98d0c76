package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/** Computes the parts of a time that follow from others, and units longer than a year. */
final class TimeParts {
  private static final Map<String, Integer> YEARS_IN =
      Map.of("decade", 10, "century", 100, "millennium", 1000);

  private TimeParts() {}

  static Optional<Expr> derived(String name, Expr time, ZoneId zone) {
    Expr local = Zones.local(time, zone);
    Integer years = YEARS_IN.get(name);
    if (years != null) {
      Expr year = TimeFunctions.extract(DatePart.YEAR, local);
      return Optional.of(
          Formulas.divide(Formulas.plus(year, (years - 1L) * firstYear(years)), years));
    }
    if (name.startsWith("timezone") && !time.type().is(DataType.Kind.TIMESTAMPTZ)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (name) {
          case "millisecond" ->
              TimeFunctions.shifted(TimeFunctions.microsInto(DateUnit.MINUTE, local), 3);
          case "microsecond" -> TimeFunctions.microsInto(DateUnit.MINUTE, local);
          case "timezone" -> offsetSeconds(time, zone);
          case "timezone_hour" -> Formulas.divide(offsetSeconds(time, zone), 3600);
          case "timezone_minute" ->
              Formulas.modulo(Formulas.divide(offsetSeconds(time, zone), 60), 60);
          default -> null;
        });
  }

  static Expr offsetSeconds(Expr instant, ZoneId zone) {
    return Formulas.divide(
        TimeFunctions.microsBetween(
            Zones.local(instant, ZoneOffset.UTC), Zones.local(instant, zone)),
        Intervals.MICROS_PER_SECOND);
  }

  /** Returns the start of a decade, century or millennium, if that is what the name means. */
  static Optional<Expr> longSpanStart(String name, Expr time, ZoneId zone) {
    return Optional.ofNullable(YEARS_IN.get(name))
        .map(years -> Zones.onLocalClock(time, zone, local -> spanStart(local, years)));
  }

  private static Expr spanStart(Expr local, int years) {
    Expr year = TimeFunctions.extract(DatePart.YEAR, local);
    Expr past = Formulas.modulo(Formulas.plus(year, -firstYear(years)), years);
    return Calls.addMonths(Calls.truncate(DateUnit.YEAR, local), Formulas.times(past, -12));
  }

  /** A decade starts in 2000, but a century in 2001. */
  private static int firstYear(int years) {
    return years == 10 ? 0 : 1;
  }
}
