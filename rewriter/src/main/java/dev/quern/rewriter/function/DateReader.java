package dev.quern.rewriter.function;

import dev.quern.model.table.DataType;
import dev.quern.rewriter.algebra.DateUnit;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.function.DatePattern.Element;
import dev.quern.sql.Language;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** Reads text by a pattern. Text that does not fit is NULL, or an error if it is a constant. */
final class DateReader {
  private static final Set<Element> UNREADABLE =
      Set.of(
          Element.QUARTER,
          Element.WEEKDAY,
          Element.WEEKDAY_FROM_SUNDAY,
          Element.DAY_OF_YEAR,
          Element.WEEK_OF_YEAR,
          Element.WEEK_OF_MONTH);

  /** In PostgreSQL any of these separators matches any other. */
  private static final String SEPARATOR = "[ ,./:_-]";

  private final Expr text;
  private final Regex regex;
  private final boolean isQuery;
  private final Map<Element, Expr> values = new EnumMap<>(Element.class);

  DateReader(Expr text, DatePattern pattern, Language language) {
    this.text = text;
    this.isQuery = language == Language.QUERY;
    // PostgreSQL ignores what follows the pattern.
    String end = isQuery ? "(?:[^0-9].*)?\\z" : "\\z";
    this.regex =
        new Regex(
            pattern.pieces().stream()
                .map(piece -> group(piece, isQuery))
                .collect(Collectors.joining("", isQuery ? "^ *" : "^", end)),
            "is");
    for (DatePattern.Piece piece : pattern.pieces()) {
      if (piece instanceof DatePattern.Digits digits) {
        put(digits.element(), number(matched(), digits.element()));
      } else if (piece instanceof DatePattern.Name name) {
        put(name.element(), position(matched(), name.names()));
      }
    }
  }

  Expr date() {
    if (values.containsKey(Element.ISO_YEAR)) {
      return startOfIsoWeek();
    }
    return ifMatched(
        CalendarFunctions.dateOf(year(), value(Element.MONTH, 1), value(Element.DAY, 1)));
  }

  Expr timestamp() {
    Expr minutes = Arithmetic.add(Formulas.times(hour(), 60), value(Element.MINUTE, 0));
    Expr seconds = Arithmetic.add(Formulas.times(minutes, 60), value(Element.SECOND, 0));
    Expr micros =
        Arithmetic.add(
            Formulas.times(seconds, Intervals.MICROS_PER_SECOND), value(Element.FRACTION, 0));
    return Calls.addMicros(Calls.cast(date(), DataType.TIMESTAMP), micros);
  }

  /** Returns the value as ISO text for a cast. It does not check that the day exists. */
  Expr isoText(DataType type) {
    List<Expr> parts =
        new ArrayList<>(
            values.containsKey(Element.ISO_YEAR)
                ? List.of(date())
                : List.of(
                    DateWriter.padded(year(), 4),
                    Literal.text("-"),
                    value(Element.MONTH, 1),
                    Literal.text("-"),
                    value(Element.DAY, 1)));
    if (type.is(DataType.Kind.TIMESTAMP)) {
      parts.addAll(
          List.of(
              Literal.text(" "),
              hour(),
              Literal.text(":"),
              value(Element.MINUTE, 0),
              Literal.text(":"),
              value(Element.SECOND, 0),
              Literal.text("."),
              DateWriter.padded(value(Element.FRACTION, 0), 6)));
    }
    return Formulas.concat(parts.stream().map(part -> Calls.cast(part, DataType.TEXT)).toList());
  }

  /** The first week is the one with 4 January. */
  private Expr startOfIsoWeek() {
    Expr inFirstWeek =
        CalendarFunctions.dateOf(value(Element.ISO_YEAR, 0), Literal.of(1), Literal.of(4));
    return Calls.addDays(
        Calls.truncate(DateUnit.WEEK, inFirstWeek),
        Formulas.times(Formulas.plus(value(Element.ISO_WEEK, 1), -1), 7));
  }

  /** Two digits are a year from 1970 on in PostgreSQL, and from 2000 on in Spark. */
  private Expr year() {
    if (!values.containsKey(Element.YEAR_OF_CENTURY)) {
      return value(Element.YEAR, LocalDate.EPOCH.getYear());
    }
    int first = isQuery ? 1970 : 2000;
    Expr ofCentury = value(Element.YEAR_OF_CENTURY, 0);
    return Formulas.plus(
        isQuery ? Formulas.modulo(Formulas.plus(ofCentury, 30), 100) : ofCentury, first);
  }

  private Expr hour() {
    return !values.containsKey(Element.HOUR)
        ? Arithmetic.add(
            Formulas.modulo(value(Element.HOUR_OF_HALF, 0), 12),
            Formulas.times(Formulas.plus(value(Element.HALF_OF_DAY, 1), -1), 12))
        : value(Element.HOUR, 0);
  }

  /** Guards a constant date: a pattern without one would give its default for any text. */
  private Expr ifMatched(Expr date) {
    return date instanceof Literal && Literal.valueOf(text, String.class).isEmpty()
        ? Calls.when(RegexFunctions.matches(text, regex), date)
        : date;
  }

  private Expr value(Element element, int otherwise) {
    return values.getOrDefault(element, Literal.of(otherwise));
  }

  private void put(Element element, Expr value) {
    if (UNREADABLE.contains(element) || values.put(element, value) != null) {
      throw QueryErrors.unsupported(
          "A pattern that reads a date cannot hold a quarter, a week other than IW, a weekday, a day of the year or one part twice");
    }
  }

  /** Returns the text of the next group. */
  private Expr matched() {
    int group = values.size() + 1;
    Optional<String> constant = Literal.valueOf(text, String.class);
    if (constant.isEmpty()) {
      return RegexFunctions.group(text, regex, group);
    }
    Matcher match = regex.matcher(constant.get());
    if (!match.matches()) {
      throw Literals.invalid(constant.get(), "time in the given pattern");
    }
    return Literal.text(match.group(group));
  }

  private static String group(DatePattern.Piece piece, boolean isQuery) {
    if (piece instanceof DatePattern.Name name) {
      return "(" + String.join("|", name.names()) + ")";
    }
    if (!(piece instanceof DatePattern.Digits digits)) {
      String text = ((DatePattern.Text) piece).text();
      return isQuery && text.matches(SEPARATOR) ? SEPARATOR : Regex.quote(text);
    }
    String zero = digits.width() == 1 ? "?" : "";
    return "("
        + switch (digits.element()) {
          case YEAR, ISO_YEAR -> "[0-9]{" + digits.width() + ",4}";
          case FRACTION -> "[0-9]{1," + digits.width() + "}";
          case HOUR -> "2[0-3]|[01]" + zero + "[0-9]";
          case DAY -> "3[01]|[12][0-9]|0" + zero + "[1-9]";
          case MONTH, HOUR_OF_HALF -> "1[0-2]|0" + zero + "[1-9]";
          case ISO_WEEK -> "5[0-3]|[1-4][0-9]|0" + zero + "[1-9]";
          case MINUTE, SECOND -> "[0-5]" + zero + "[0-9]";
          default -> "[0-9]{2}";
        }
        + ")";
  }

  private static Expr number(Expr digits, Element element) {
    boolean isFraction = element == Element.FRACTION;
    if (digits instanceof Literal constant && constant.value() instanceof String known) {
      return Literal.of(Long.parseLong(isFraction ? (known + "00000").substring(0, 6) : known));
    }
    Expr padded =
        isFraction ? FunctionTable.call("rpad", digits, Literal.of(6), Literal.text("0")) : digits;
    return Calls.cast(padded, DataType.BIGINT);
  }

  /** Finds a name's number by searching a fixed-width list, which reads the text only once. */
  private static Expr position(Expr name, List<String> names) {
    int distance = names.stream().mapToInt(String::length).max().orElseThrow();
    String list =
        names.stream()
            .map(each -> each + " ".repeat(distance - each.length()))
            .collect(Collectors.joining())
            .toLowerCase(Locale.ROOT);
    Expr place =
        Literal.valueOf(name, String.class)
            .<Expr>map(known -> Literal.of(list.indexOf(known.toLowerCase(Locale.ROOT)) + 1L))
            .orElseGet(
                () ->
                    FunctionTable.call(
                        "strpos", Literal.text(list), FunctionTable.call("lower_letters", name)));
    return Formulas.plus(Arithmetic.quotient(Formulas.plus(place, -1), Literal.of(distance)), 1);
  }
}
