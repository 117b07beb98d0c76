package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.sql.Language;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's functions that format values as text, and that parse times by a pattern. */
final class FormatFunctions {
  private static final Pattern FORMAT_TOKEN =
      Pattern.compile("%(?:(?<place>[1-9]\\d{0,3})\\$)?(?<kind>.?)|[^%]+", Pattern.DOTALL);

  private FormatFunctions() {}

  static void register(FunctionRegistry functions) {
    functions.add("to_char", Rewrite.inQueries(FormatFunctions::toChar));
    functions.add("format", Rewrite.inQueries(FormatFunctions::format));
    functions.add(
        "pg_typeof", Rewrite.inQueries(args -> Literal.text(nameOf(args.expect(1).get(0).type()))));
  }

  /** Returns PostgreSQL's name for the type in which a value reaches the client. */
  private static String nameOf(DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> "numeric";
      case DOUBLE -> "double precision";
      case TIMESTAMP -> "timestamp without time zone";
      case TIMESTAMPTZ -> "timestamp with time zone";
      case TEXT_ARRAY -> "text[]";
      case OTHER -> "text";
      default -> type.toString();
    };
  }

  private static Expr toChar(Arguments args) {
    String pattern = args.expect(2).constantText(1);
    if (args.type(0).isNumber()) {
      return NumberPattern.of(pattern).write(args.get(0));
    }
    Expr time = args.localTime(0);
    return pattern.isEmpty()
        ? Literal.nullOf(DataType.TEXT)
        : DateWriter.write(time, PostgresDatePattern.forWriting(pattern));
  }

  static Expr readDate(Arguments args) {
    return read(args, DataType.DATE, DateReader::date);
  }

  static Expr readInstant(Arguments args) {
    return Zones.instant(read(args, DataType.TIMESTAMP, DateReader::timestamp), args.zone());
  }

  /** Parses a time. Bad text must fail, so a message is cast instead, and the error quotes it. */
  private static Expr read(Arguments args, DataType type, Function<DateReader, Expr> ofConstant) {
    Expr text = args.text(0);
    DateReader reader =
        new DateReader(text, PostgresDatePattern.forReading(args.constantText(1)), Language.QUERY);
    if (text instanceof Literal) {
      return ofConstant.apply(reader);
    }
    Expr message = Formulas.concat(Literal.text("does not fit " + args.name() + ": "), text);
    return Calls.cast(Formulas.coalesceText(reader.isoText(type), message), type);
  }

  private static Expr format(Arguments args) {
    List<Expr> parts = new ArrayList<>(List.of(Formulas.EMPTY));
    int place = 0;
    for (Matcher token = FORMAT_TOKEN.matcher(args.constantText(0)); token.find(); ) {
      String kind = token.group("kind");
      if (kind == null || token.group().equals("%%")) {
        parts.add(Literal.text(kind == null ? token.group() : kind));
      } else if (kind.equals("s")) {
        place = token.group("place") == null ? place + 1 : Integer.parseInt(token.group("place"));
        parts.add(Formulas.orEmpty(printed(args, place)));
      } else {
        throw QueryErrors.unsupported("format takes %s, %1$s and %%, but not " + token.group());
      }
    }
    return Formulas.concat(parts);
  }

  /** Returns an argument as {@code concat} shows it. In PostgreSQL a boolean is t or f. */
  static Expr printed(Arguments args, int index) {
    Expr text = args.cast(index, DataType.TEXT);
    return args.isQuery() && args.type(index).is(DataType.Kind.BOOLEAN)
        ? FunctionTable.call("left", text, Literal.of(1))
        : text;
  }

  /** Formats an instant as local time, followed by an offset such as +02 or -03:30. */
  static Expr withOffset(Expr instant, ZoneId zone) {
    Expr seconds = TimeParts.offsetSeconds(instant, zone);
    Expr micros = Formulas.secondsToMicros(FunctionTable.call("abs", seconds));
    Expr clock = Calls.cast(Calls.addMicros(TimeFunctions.EPOCH, micros), DataType.TEXT);
    Expr size = FunctionTable.call("right", clock, Literal.of(8));
    return Formulas.concat(
        Calls.cast(Zones.local(instant, zone), DataType.TEXT),
        Formulas.ifElse(Calls.isNegative(seconds), Literal.text("-"), Literal.text("+")),
        new RegexSearch(size, Regex.of("(:00)+$"), Language.DEFINITION).replace(List.of(), false));
  }
}
