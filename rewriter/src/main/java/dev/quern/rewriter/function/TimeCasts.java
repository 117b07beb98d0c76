package dev.quern.rewriter.function;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.quern.model.table.DataType;
import dev.quern.model.table.ZoneNames;
import dev.quern.rewriter.algebra.Builtin;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.sql.Language;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads text as a date or a time, as Spark or PostgreSQL does. The engines agree only on the
 * plainest forms, so any other is taken apart here.
 *
 * <p>Spark's TIMESTAMP heeds an offset, and is then shown on the view's clock. PostgreSQL's drops
 * it.
 */
final class TimeCasts {
  private static final String SPACE = "[\\t-\\r ]*";
  private static final String PART = "[0-9][0-9]?";
  private static final String HOUR = "(?:[01]?[0-9]|2[0-3])";
  private static final String SIXTY = ":[0-5]?[0-9]";
  private static final String OFFSET =
      " *(?:Z|UTC?|GMT|(?:UTC?|GMT)?[+-](?:0?[0-9]|1[0-8])(?::?[0-5][0-9]){0,2})";
  private static final String SPARK_YEAR = "\\+?0{0,2}([0-9]{4}";

  private static final String PLAIN_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String PLAIN_TIME =
      "[ T](?:[01][0-9]|2[0-3])(?::[0-5][0-9]){2}(?:[.][0-9]{1,6})?";
  private static final Regex PLAIN = Regex.of("^" + PLAIN_DAY + "(?:" + PLAIN_TIME + ")?\\z");
  private static final Regex PLAIN_WITH_OFFSET =
      Regex.of("^" + PLAIN_DAY + PLAIN_TIME + "(?:Z|[+-](?:0[0-9]|1[0-3]):[0-5][0-9])\\z");

  private static final String SECONDS = SIXTY + "(?:[.][0-9]*)?";
  private static final String SPARK_TIME =
      HOUR + "(?:" + SIXTY + "(?:" + SECONDS + "(?:" + OFFSET + ")?)?)?";
  private static final Regex SPARK_TIMESTAMP =
      whole(SPARK_YEAR + ")(?:-" + PART + "(?:-" + PART + "(?:[ T]" + SPARK_TIME + ")?)?)?");
  private static final String POSTGRES_DAY = "([0-9]{4})[-/]?(" + PART + ")[-/]?(" + PART + ")";
  private static final String POSTGRES_DATE =
      "(?:[0-9]{8}|[0-9]{4}[-/]" + PART + "[-/]" + PART + ")";
  private static final String POSTGRES_TIME =
      "(?:" + HOUR + SIXTY + "(?:" + SECONDS + ")?|24:00(?::00)?)";
  private static final Regex POSTGRES_TIMESTAMP =
      whole(POSTGRES_DATE + "(?:(?:T| +)" + POSTGRES_TIME + "(?:" + OFFSET + ")?)?");

  private static final Regex CLOCK =
      Regex.of("[0-9][ T]+(%1$s)(?::(%1$s)(?::(%1$s)([.][0-9]{1,18})?)?)?".formatted(PART));
  private static final String AFTER_CLOCK = ":[0-9.]+ *";
  private static final Regex HAS_ZONE = Regex.of(AFTER_CLOCK + "[A-Za-z+-]");
  private static final Regex OFFSET_PARTS =
      Regex.of(
          "%s[A-Z]*([+-])(%s)(?::?([0-9]{2}))?(?::?([0-9]{2}))?%s\\z"
              .formatted(AFTER_CLOCK, PART, SPACE));
  private static final Regex POSIX_OFFSET = Regex.of("[CT][+-]");
  private static final String REGION = "[A-Za-z]+/[A-Za-z0-9_/+-]+";
  private static final Regex WITH_REGION = whole(PLAIN_DAY + PLAIN_TIME + " " + REGION);
  private static final String ZONE_WORDS =
      Stream.concat(ZoneId.SHORT_IDS.keySet().stream(), ZoneId.getAvailableZoneIds().stream())
          .filter(name -> !name.contains("/"))
          .sorted()
          .map(Regex::quote)
          .collect(joining("|"));

  /** PostgreSQL reads 01-02-03 by its settings, and DuckDB as the year 1. */
  private static final Regex SHORT_YEAR =
      Regex.of("^" + SPACE + "[0-9]{1,3}[-/. ]" + PART + "[-/. ]" + PART + "(?:[^0-9]|\\z)");

  /** Matches what only Spark can read: a time without a date, or one in a named zone. */
  private static final Regex SPARK_ONLY =
      whole("T?" + PART + ":[0-9:.]+|.*" + AFTER_CLOCK + "(?:" + ZONE_WORDS + "|" + REGION + ")");

  private static final Pattern SPARK_CONSTANT =
      Pattern.compile(
          "(\\d{4})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:[ T]\\s*(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d*))?)?)?)?\\s*([A-Za-z+-].*)?)?)?");
  private static final Regex ZONE_SUFFIX =
      Regex.of("(:[0-9.]+)(?:" + OFFSET + "| [A-Z]{3}| " + REGION + ")" + SPACE + "\\z");

  private final Expr text;
  private final SqlEnvironment environment;

  private TimeCasts(Expr text, SqlEnvironment environment) {
    this.text = text;
    this.environment = environment;
  }

  static Expr strict(Expr text, DataType type, SqlEnvironment environment) {
    TimeCasts cast = new TimeCasts(text, environment);
    return type.is(DataType.Kind.DATE)
        ? cast.date()
        : cast.as(type, cast.timestamp(cast.firstType(type)));
  }

  /** Implements Spark's TRY_CAST. */
  static Expr orNull(Expr text, DataType type, SqlEnvironment environment) {
    TimeCasts cast = new TimeCasts(text, environment);
    if (type.is(DataType.Kind.DATE)) {
      return TryCasts.tryCast(cast.day(), DataType.DATE);
    }
    DataType first = cast.firstType(type);
    Expr inRegion = Calls.when(cast.matches(SPARK_ONLY), cast.parsedByEngine(first));
    return cast.as(
        type, Formulas.ifElse(cast.matches(SPARK_TIMESTAMP), cast.parsedByParts(first), inRegion));
  }

  /** Spark's TIMESTAMP is an instant, which matters where the clock skips or repeats an hour. */
  private DataType firstType(DataType type) {
    return environment.isQuery() || environment.zone().getRules().isFixedOffset()
        ? type
        : DataType.TIMESTAMPTZ;
  }

  static Expr constant(String text, DataType type, Language language, ZoneId zone) {
    Matcher parts = SPARK_CONSTANT.matcher(text.strip());
    if (language == Language.QUERY || !parts.matches()) {
      return Literals.parse(text, type, zone);
    }
    try {
      IntUnaryOperator part =
          i -> Integer.parseInt(requireNonNullElse(parts.group(i), i <= 3 ? "1" : "0"));
      String fraction = Objects.requireNonNullElse(parts.group(7), "") + "000000";
      int nanos = Integer.parseInt(fraction.substring(0, 6)) * 1000;
      LocalDateTime time =
          LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
              .atTime(part.applyAsInt(4), part.applyAsInt(5), part.applyAsInt(6), nanos);
      String stated = parts.group(8);
      ZonedDateTime placed = time.atZone(stated == null ? zone : ZoneNames.ofSpark(stated));
      return new Literal(
          switch (type.kind()) {
            case DATE -> time.toLocalDate();
            case TIMESTAMP ->
                stated == null ? time : placed.withZoneSameInstant(zone).toLocalDateTime();
            default -> placed.toInstant();
          },
          type);
    } catch (DateTimeException e) {
      throw Literals.invalid(text, type.toString());
    }
  }

  /** Reads text as Spark's TIMESTAMP_NTZ, and leaves any other value unchanged. */
  static Expr withoutZone(Expr value, boolean isTryCast) {
    Optional<String> constant = Literal.valueOf(value, String.class);
    if (constant.isEmpty() && !value.type().is(DataType.Kind.TEXT)) {
      return value;
    }
    Expr local = value;
    if (constant.isPresent()) {
      local = Literal.text(ZONE_SUFFIX.matcher(constant.get()).replaceFirst("$1"));
    } else if (!value.readsViewer()) {
      var search = new RegexSearch(value, ZONE_SUFFIX, Language.DEFINITION);
      local = search.replace(List.of(new RegexSearch.Piece.Reference(1)), false);
    }
    SqlEnvironment inUtc = SqlEnvironment.ofDefinition(ZoneOffset.UTC);
    return isTryCast
        ? TryCasts.of(local, DataType.TIMESTAMP, inUtc)
        : Casts.explicit(local, DataType.TIMESTAMP, inUtc);
  }

  private Expr date() {
    Expr isPlain = Calls.test(Builtin.LIKE, text, Literal.text("____-__-__"), Formulas.EMPTY);
    Expr other =
        environment.isQuery()
            ? Formulas.coalesceText(Calls.when(matches(POSTGRES_TIMESTAMP), day()), withLongYear())
            : Formulas.coalesceText(day(), errorText());
    return Calls.cast(Formulas.ifElse(isPlain, text, other), DataType.DATE);
  }

  private Expr timestamp(DataType type) {
    List<Expr> choices =
        new ArrayList<>(List.of(matches(PLAIN), as(type, Calls.cast(text, DataType.TIMESTAMP))));
    if (respectsZone(type)) {
      choices.addAll(
          List.of(matches(PLAIN_WITH_OFFSET), as(type, Calls.cast(text, DataType.TIMESTAMPTZ))));
    }
    choices.add(matches(environment.isQuery() ? POSTGRES_TIMESTAMP : SPARK_TIMESTAMP));
    choices.add(Formulas.orFail(parsedByParts(type), "Not a valid date", text));
    choices.add(respectsZone(type) ? parsedByEngine(type) : Calls.cast(withLongYear(), type));
    return Calls.of(Builtin.CASE, type, choices);
  }

  private boolean respectsZone(DataType type) {
    return type.is(DataType.Kind.TIMESTAMPTZ) || !environment.isQuery();
  }

  /** Lets the engine parse a region, but not a name such as PST, which each reads differently. */
  private Expr parsedByEngine(DataType type) {
    Expr checked = Formulas.ifElse(matches(WITH_REGION), text, errorText());
    return as(type, Calls.cast(checked, DataType.TIMESTAMPTZ));
  }

  private Expr withLongYear() {
    return Formulas.ifElse(matches(SHORT_YEAR), errorText(), text);
  }

  /** Returns a message that no engine can cast, so that the cast's error quotes it. */
  private Expr errorText() {
    return Formulas.concat(
        Literal.text("not written as YYYY-MM-DD HH:MM:SS+HH:MM, or the start of that: "), text);
  }

  private Expr parsedByParts(DataType type) {
    Expr midnight = Calls.cast(TryCasts.tryCast(day(), DataType.DATE), DataType.TIMESTAMP);
    Expr local = Calls.addMicros(midnight, Arithmetic.add(micros(CLOCK, 1), fraction()));
    if (!respectsZone(type)) {
      return local;
    }
    Expr instant =
        Zones.instant(Calls.addMicros(local, Arithmetic.negate(offset())), ZoneOffset.UTC);
    return environment.zone().normalized().equals(ZoneOffset.UTC)
        ? as(type, instant)
        : Formulas.ifElse(matches(HAS_ZONE), as(type, instant), as(type, local));
  }

  /** Returns the date as year-month-day text. Such a day need not exist. */
  private Expr day() {
    if (environment.isQuery()) {
      Regex day = Regex.of("^" + SPACE + POSTGRES_DAY);
      Literal dash = Literal.text("-");
      return Formulas.concat(
          day.group(text, 1), dash, day.group(text, 2), dash, day.group(text, 3));
    }
    return Formulas.coalesceText(
        whole(SPARK_YEAR + "-" + PART + "-" + PART + ")(?:[ T].*)?").group(text, 1),
        Formulas.concat(whole(SPARK_YEAR + "-" + PART + ")").group(text, 1), Literal.text("-1")),
        Formulas.concat(whole(SPARK_YEAR + ")").group(text, 1), Literal.text("-1-1")));
  }

  /** Spark cuts off what is finer than a microsecond, and PostgreSQL rounds it as a double. */
  private Expr fraction() {
    Expr digits = Formulas.coalesceText(CLOCK.group(text, 4), Literal.text(".0"));
    if (environment.isQuery()) {
      return Calls.cast(
          Formulas.secondsToMicros(Calls.cast(digits, DataType.DOUBLE)), DataType.BIGINT);
    }
    Expr padded = Formulas.concat(digits, Literal.text("00000"));
    return Calls.cast(
        FunctionTable.call("substring", padded, Literal.of(2), Literal.of(6)), DataType.BIGINT);
  }

  /** Returns the offset east of Greenwich in microseconds. To PostgreSQL, UTC+2 is west of it. */
  private Expr offset() {
    Expr isWest = Calls.test(Builtin.NOT_DISTINCT, OFFSET_PARTS.group(text, 1), Literal.text("-"));
    if (environment.isQuery()) {
      isWest = Calls.test(Builtin.NOT_EQUAL, isWest, matches(POSIX_OFFSET));
    }
    return Arithmetic.multiply(
        Formulas.ifElse(isWest, Literal.of(-1), Literal.of(1)), micros(OFFSET_PARTS, 2));
  }

  /** Returns the microseconds in three consecutive groups of hours, minutes and seconds. */
  private Expr micros(Regex regex, int firstGroup) {
    Expr seconds =
        IntStream.range(firstGroup, firstGroup + 3)
            .mapToObj(group -> Calls.orZero(Calls.cast(regex.group(text, group), DataType.BIGINT)))
            .reduce((coarse, fine) -> Arithmetic.add(Formulas.times(coarse, 60), fine))
            .orElseThrow();
    return Formulas.secondsToMicros(seconds);
  }

  private Expr as(DataType type, Expr time) {
    return Casts.explicit(time, type, environment);
  }

  private Expr matches(Regex regex) {
    return RegexSearch.test(text, regex);
  }

  private static Regex whole(String body) {
    return Regex.of("^" + SPACE + "(?:" + body + ")" + SPACE + "\\z");
  }
}
