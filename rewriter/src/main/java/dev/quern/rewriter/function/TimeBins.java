package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * Cuts time into bins of one length. Where every cut falls on the start of a day, hour or minute,
 * the time is truncated first. That changes no value, and lets a rollup at that grain serve it.
 */
final class TimeBins {
  private static final List<DateUnit> EVEN_UNITS =
      List.of(DateUnit.DAY, DateUnit.HOUR, DateUnit.MINUTE);

  private TimeBins() {}

  static Expr dateBin(Arguments args) {
    Expr stride = args.expect(3).as(0, DataType.INTERVAL);
    long length =
        Literal.valueOf(Intervals.micros(stride), Long.class)
            .filter(micros -> micros > 0 && !Intervals.hasMonths(stride))
            .orElseThrow(() -> args.notConstant(0, "interval above zero, without months or years"));
    Arguments times = args.with(args.get(1), args.get(2));
    boolean isLocal = times.unified().get(0).type().is(DataType.Kind.TIMESTAMP);
    DataType type = isLocal ? DataType.TIMESTAMP : DataType.TIMESTAMPTZ;
    Expr time = Zones.local(times.as(0, type), ZoneOffset.UTC);
    Expr start = binStart(time, Zones.local(times.as(1, type), ZoneOffset.UTC), length);
    return isLocal ? start : Zones.instant(start, ZoneOffset.UTC);
  }

  private static Expr binStart(Expr time, Expr origin, long length) {
    Optional<DateUnit> unit = unitOfCuts(origin, length);
    Expr coarse = unit.map(each -> Calls.truncate(each, time)).orElse(time);
    if (unit.isPresent() && micros(unit.get()) == length) {
      return coarse;
    }
    Expr rest = Formulas.modulo(TimeFunctions.microsBetween(origin, coarse), length);
    Expr intoBin = Formulas.modulo(Formulas.plus(rest, length), length);
    return Calls.addMicros(coarse, Arithmetic.negate(intoBin));
  }

  /** Truncates the time in {@code floor(extract(epoch FROM t) / 3600)}, by which Grafana bins. */
  static Expr coarsenedForFloor(Expr number) {
    if (!(number instanceof Call ratio && ratio.is(Builtin.DIVIDE))) {
      return number;
    }
    double seconds = Literal.valueOf(ratio.arg(1), Number.class).orElse(0).doubleValue();
    Expr inner = ratio.arg(0);
    while (inner instanceof Call call && (call.is(Builtin.CAST) || call.is(Builtin.MULTIPLY))) {
      inner = call.arg(0);
    }
    if (seconds <= 0
        || seconds != (int) seconds
        || !(inner instanceof Call elapsed && elapsed.is(Builtin.MICROS_BETWEEN))
        || !number.equals(Division.of(TimeFunctions.seconds(elapsed), ratio.arg(1)))) {
      return number;
    }
    return unitOfCuts(elapsed.arg(0), Math.round(seconds) * Intervals.MICROS_PER_SECOND)
        .map(unit -> Calls.truncate(unit, elapsed.arg(1)))
        .map(coarse -> TimeFunctions.microsBetween(elapsed.arg(0), coarse))
        .map(micros -> Division.of(Formulas.wholeSeconds(micros), ratio.arg(1)))
        .orElse(number);
  }

  private static Optional<DateUnit> unitOfCuts(Expr origin, long length) {
    Optional<LocalDateTime> start = Literal.valueOf(origin, LocalDateTime.class);
    return EVEN_UNITS.stream()
        .filter(unit -> start.filter(unit::startsAt).isPresent() && length % micros(unit) == 0)
        .findFirst();
  }

  private static long micros(DateUnit unit) {
    LocalDateTime start = LocalDate.EPOCH.atStartOfDay();
    return ChronoUnit.MICROS.between(start, unit.next(start));
  }
}
