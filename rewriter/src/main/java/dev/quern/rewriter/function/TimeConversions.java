package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.model.table.ZoneNames;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Function;

/** Spark's conversions of times: to and from text and Unix time, and between zones. */
final class TimeConversions {
  private static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";

  private TimeConversions() {}

  static void register(FunctionRegistry functions) {
    functions.add("date_format", args -> write(args.expect(2).localTime(0), args.constantText(1)));
    functions.add("monthname", args -> write(args.expect(1).localDay(0), "MMM"));
    functions.add("dayname", args -> write(args.expect(1).localDay(0), "EEE"));
    functions.add("to_date", TimeConversions::toDate);
    functions.add(
        "to_timestamp",
        args -> hasPostgresPattern(args) ? FormatFunctions.readInstant(args) : toTimestamp(args));
    functions.add("try_to_date", orNull(DataType.DATE, DateReader::date));
    functions.add("try_to_timestamp", orNull(DataType.TIMESTAMP, DateReader::timestamp));
    functions.add(
        "WITHOUT TIME ZONE",
        args -> TimeCasts.withoutZone(args.get(0), args.get(1).equals(Literal.TRUE)));
    functions.add("unix_timestamp", TimeConversions::unixSeconds);
    functions.add("to_unix_timestamp", args -> unixSeconds(args.expect(1, 2)));
    functions.add("from_unixtime", TimeConversions::fromUnixTime);
    functions.add(
        "timestamp_seconds",
        args -> afterEpoch(args.expect(1).number(0), Intervals.MICROS_PER_SECOND));
    functions.add("timestamp_millis", args -> afterEpoch(args.expect(1).whole(0), 1000));
    functions.add(
        "from_utc_timestamp", args -> shifted(args.expect(2), ZoneOffset.UTC, zone(args, 1)));
    functions.add(
        "to_utc_timestamp", args -> shifted(args.expect(2), zone(args, 1), ZoneOffset.UTC));
    functions.add("convert_timezone", TimeConversions::convertZone);
  }

  private static Expr convertZone(Arguments args) {
    if (args.expect(2, 3).size() == 3) {
      return move(args.localTime(2), zone(args, 0), zone(args, 1));
    }
    boolean keepsInstant = args.isQuery() || args.zone().getRules().isFixedOffset();
    return move(keepsInstant ? args.time(1) : args.localTime(1), args.zone(), zone(args, 0));
  }

  private static Expr write(Expr time, String pattern) {
    return DateWriter.write(time, DatePattern.ofSpark(pattern));
  }

  private static boolean hasPostgresPattern(Arguments args) {
    return args.size() == 2 && args.isQuery();
  }

  private static boolean hasPatternToRead(Arguments args) {
    return args.expect(1, 2).size() == 2 && !args.type(0).isTemporal();
  }

  private static DateReader reader(Arguments args) {
    return new DateReader(
        args.text(0), DatePattern.ofSpark(args.constantText(1)), Language.DEFINITION);
  }

  private static Expr toDate(Arguments args) {
    if (hasPostgresPattern(args)) {
      return FormatFunctions.readDate(args);
    }
    return hasPatternToRead(args)
        ? failIfUnparsed(reader(args).date(), args)
        : args.cast(0, DataType.DATE);
  }

  private static Expr failIfUnparsed(Expr time, Arguments args) {
    String problem =
        "does not fit " + args.name() + "; try_to_date and try_to_timestamp give NULL for it";
    return time instanceof Literal ? time : Formulas.orFail(time, problem, args.text(0));
  }

  private static Rewrite orNull(DataType type, Function<DateReader, Expr> byPattern) {
    return Rewrite.inDefinitions(
        args ->
            hasPatternToRead(args)
                ? byPattern.apply(reader(args))
                : TryCasts.of(args.get(0), type, args.environment()));
  }

  private static Expr toTimestamp(Arguments args) {
    if (hasPatternToRead(args)) {
      return failIfUnparsed(reader(args).timestamp(), args);
    }
    DataType type = args.type(0);
    if (type.isNumber()) {
      return args.isQuery()
          ? afterEpoch(Formulas.secondsToMicros(args.get(0)))
          : afterEpoch(args.get(0), Intervals.MICROS_PER_SECOND);
    }
    if (type.isTemporal()) {
      return type.is(DataType.Kind.DATE) ? args.cast(0, DataType.TIMESTAMP) : args.get(0);
    }
    return Casts.explicit(
        args.get(0), DataType.TIMESTAMP, SqlEnvironment.ofDefinition(args.zone()));
  }

  private static Expr unixSeconds(Arguments args) {
    if (args.size() == 1 && args.type(0).isNumber()) {
      throw args.mismatch();
    }
    Expr time = args.size() == 0 ? args.environment().now() : toTimestamp(args);
    return Formulas.wholeSeconds(
        TimeFunctions.epochMicros(Zones.instant(time, args.environment())));
  }

  private static Expr fromUnixTime(Arguments args) {
    Expr instant = afterEpoch(args.expect(1, 2).whole(0), Intervals.MICROS_PER_SECOND);
    String pattern = args.size() == 1 ? DEFAULT_PATTERN : args.constantText(1);
    return write(Zones.local(instant, args.zone()), pattern);
  }

  /** Spark drops what is finer than a microsecond. */
  private static Expr afterEpoch(Expr count, long microsEach) {
    return afterEpoch(FunctionTable.call("trunc", Formulas.times(count, microsEach)));
  }

  private static Expr afterEpoch(Expr micros) {
    return Calls.addMicros(Calls.instant(Instant.EPOCH), Calls.cast(micros, DataType.BIGINT));
  }

  /** Spark moves the instant by the zones' difference, and shows it on the view's clock. */
  private static Expr shifted(Arguments args, ZoneId from, ZoneId to) {
    if (args.isQuery() || args.zone().normalized().equals(ZoneOffset.UTC)) {
      return move(from.equals(ZoneOffset.UTC) ? args.time(0) : args.localTime(0), from, to);
    }
    Expr utc = Zones.local(Zones.instant(args.time(0), args.environment()), ZoneOffset.UTC);
    return move(move(utc, from, to), ZoneOffset.UTC, args.zone());
  }

  /** Converts an instant, or a local time in one zone, to local time in another zone. */
  private static Expr move(Expr time, ZoneId from, ZoneId to) {
    return Zones.local(Zones.earlierInstant(time, from), to);
  }

  private static ZoneId zone(Arguments args, int index) {
    return args.constantZone(index, ZoneNames::ofSpark);
  }
}
