package dev.quern.rewriter.function;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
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
import java.util.stream.Stream;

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

  private static final Literal DASH = Literal.text("-");
  private static final Literal COLON = Literal.text(":");

  private final Expr text;
  private final Regex regex;
  private final boolean isQuery;
  private final Map<Element, Expr> values = new EnumMap<>(Element.class);

  DateReader(Expr text, DatePattern pattern, Language language) {
    this.text = text;
    this.isQuery = language == Language.QUERY;
    // PostgreSQL ignores what follows the pattern.
    String end = isQuery ? "(?:[^0-9].*)?\\z" : "\\z";
    Stream<String> groups = pattern.pieces().stream().map(this::group);
    this.regex = new Regex(groups.collect(joining("", isQuery ? "^ *" : "^", end)), "is");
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
    Expr micros = Arithmetic.add(Formulas.secondsToMicros(seconds), value(Element.FRACTION, 0));
    return Calls.addMicros(Calls.cast(date(), DataType.TIMESTAMP), micros);
  }

  /** Returns the value as ISO text for a cast. It does not check that the day exists. */
  Expr isoText(DataType type) {
    Expr month = value(Element.MONTH, 1);
    Expr day = value(Element.DAY, 1);
    List<Expr> parts =
        new ArrayList<>(
            values.containsKey(Element.ISO_YEAR)
                ? List.of(date())
                : List.of(DateWriter.padded(year(), 4), DASH, month, DASH, day));
    if (type.is(DataType.Kind.TIMESTAMP)) {
      parts.addAll(List.of(Literal.text(" "), hour(), COLON, value(Element.MINUTE, 0)));
      parts.addAll(List.of(COLON, value(Element.SECOND, 0)));
      parts.addAll(List.of(Literal.text("."), DateWriter.padded(value(Element.FRACTION, 0), 6)));
    }
    return Formulas.concatAsText(parts);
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
    Expr ofCentury = value(Element.YEAR_OF_CENTURY, 0);
    return isQuery
        ? Formulas.plus(Formulas.modulo(Formulas.plus(ofCentury, 30), 100), 1970)
        : Formulas.plus(ofCentury, 2000);
  }

  private Expr hour() {
    Expr ofHalf = Formulas.modulo(value(Element.HOUR_OF_HALF, 0), 12);
    Expr halves = Formulas.plus(value(Element.HALF_OF_DAY, 1), -1);
    return values.getOrDefault(Element.HOUR, Arithmetic.add(ofHalf, Formulas.times(halves, 12)));
  }

  /** Guards a constant date: a pattern without one would give its default for any text. */
  private Expr ifMatched(Expr date) {
    return date instanceof Literal && Literal.valueOf(text, String.class).isEmpty()
        ? Calls.when(RegexSearch.test(text, regex), date)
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
      return regex.group(text, group);
    }
    Matcher match = regex.matcher(constant.get());
    if (!match.matches()) {
      throw Literals.invalid(constant.get(), "time in the given pattern");
    }
    return Literal.text(match.group(group));
  }

  private String group(DatePattern.Piece piece) {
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
    int width = names.stream().mapToInt(String::length).max().orElseThrow();
    String list =
        names.stream()
            .map(each -> Strings.padEnd(each.toLowerCase(Locale.ROOT), width, ' '))
            .collect(joining());
    Expr place =
        name instanceof Literal constant && constant.value() instanceof String known
            ? Literal.of(list.indexOf(known.toLowerCase(Locale.ROOT)) + 1L)
            : FunctionTable.call(
                "strpos", Literal.text(list), FunctionTable.call("lower_letters", name));
    return Formulas.plus(Formulas.divide(Formulas.plus(place, -1), width), 1);
  }
}
