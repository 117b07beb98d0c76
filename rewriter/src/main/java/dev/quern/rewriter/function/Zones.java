package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.SourceColumn;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;

/** Converts between instants and local time. The zone is always explicit, never the session's. */
public final class Zones {
  /** Is longer than any clock is put back by, and shorter than the time between two changes. */
  private static final long THREE_HOURS = 3 * Intervals.MICROS_PER_HOUR;

  private Zones() {}

  /** Converts an instant to local time in the zone, and leaves a date or time stamp unchanged. */
  public static Expr local(Expr time, ZoneId zone) {
    return time.type().is(DataType.Kind.TIMESTAMPTZ)
        ? Calls.of(Builtin.TO_LOCAL, DataType.TIMESTAMP, time, name(zone))
        : time;
  }

  static Expr instant(Expr time, ZoneId zone) {
    if (time.type().is(DataType.Kind.TIMESTAMPTZ)) {
      return time;
    }
    Expr local = Calls.cast(time, DataType.TIMESTAMP);
    return Calls.of(Builtin.FROM_LOCAL, DataType.TIMESTAMPTZ, local, name(zone));
  }

  /** Applies calendar arithmetic to a time of any type, and keeps the type. */
  static Expr onLocalClock(Expr time, ZoneId zone, UnaryOperator<Expr> arithmetic) {
    Expr result = arithmetic.apply(local(time, zone));
    return time.type().is(DataType.Kind.TIMESTAMPTZ) ? instant(result, zone) : result;
  }

  /** Converts to an instant. For a repeated time PostgreSQL takes the later, Spark the earlier. */
  static Expr instant(Expr time, SqlEnvironment environment) {
    ZoneId zone = environment.zone();
    if (environment.isQuery() || zone.getRules().isFixedOffset()) {
      return instant(time, zone);
    }
    // A Spark TIMESTAMP is an instant, and is only shown on the view's clock.
    return time instanceof Call clock
            && clock.is(Builtin.TO_LOCAL)
            && clock.arg(1).equals(name(zone))
        ? clock.arg(0)
        : earlierInstant(time, zone);
  }

  static Expr earlierInstant(Expr time, ZoneId zone) {
    if (!time.type().is(DataType.Kind.TIMESTAMP) || zone.getRules().isFixedOffset()) {
      return instant(time, zone);
    }
    Expr before = instant(Calls.addMicros(time, Literal.bigint(-THREE_HOURS)), zone);
    return preferring(Calls.addMicros(before, Literal.bigint(THREE_HOURS)), time, zone);
  }

  /** Converts a local time to an instant, choosing {@code preferred} if it fits. */
  static Expr preferring(Expr preferred, Expr time, ZoneId zone) {
    Expr shown = local(preferred, zone);
    // A CASE would not fold once the clock is bound, and routing needs a constant bound.

    if (shown instanceof Literal || time.readsClock()) {
      return shown.equals(time) ? preferred : instant(time, zone);
    }
    return Formulas.ifElse(Calls.equal(shown, time), preferred, instant(time, zone));
  }

  /** Returns whether it comes from a column without a zone, which Spark calls TIMESTAMP_NTZ. */
  static boolean isZoneless(Expr time) {
    return time.type().is(DataType.Kind.TIMESTAMP)
        && time.anyMatch(
            part -> part instanceof SourceColumn && part.type().is(DataType.Kind.TIMESTAMP));
  }

  private static Literal name(ZoneId zone) {
    ZoneId normal = zone.normalized();
    return Literal.text(normal.equals(ZoneOffset.UTC) ? "UTC" : normal.getId());
  }
}
