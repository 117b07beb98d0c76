package dev.quern.rewriter.compile;

import static dev.quern.rewriter.algebra.QueryErrors.invalidDefinition;

import dev.quern.model.table.DataType;
import dev.quern.model.view.Snippet;
import dev.quern.model.view.WindowDefinition;
import dev.quern.rewriter.algebra.Call;
import dev.quern.rewriter.algebra.DatePart;
import dev.quern.rewriter.algebra.Expr;
import dev.quern.rewriter.algebra.Literal;
import dev.quern.rewriter.algebra.Operator;
import dev.quern.rewriter.algebra.QueryErrors;
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.ScalarFunctions;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.Dimension;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one entry of a measure's {@code window}. */
record FrameCompiler(ViewScope names, SqlEnvironment environment, FaultCollector faults) {
  private static final long MAX_COUNT = 999_999_999;
  private static final Pattern SPAN =
      Pattern.compile("(trailing|leading) (\\w+(?: \\w+?)??)(?: (inclusive|exclusive))?");
  private static final Pattern AMOUNT = Pattern.compile("([+-]?) ?(\\w+)(?: (\\w+))?");

  Optional<WindowMeasure.Frame> compile(WindowDefinition entry) {
    return names.dimensionsNamed(List.of(entry.order())).stream()
        .findFirst()
        .flatMap(order -> compile(entry, order));
  }

  private Optional<WindowMeasure.Frame> compile(WindowDefinition entry, Dimension order) {
    List<Expr> offsets =
        Stream.ofNullable(entry.offset())
            .flatMap(offset -> faults.attempt(offset, () -> amount(words(offset), order)).stream())
            .toList();
    return faults.attempt(entry.range(), () -> frame(entry, order, offsets));
  }

  private WindowMeasure.Frame frame(WindowDefinition entry, Dimension order, List<Expr> offsets) {
    String text = words(entry.range());
    Matcher span = SPAN.matcher(text);
    Expr length = Literal.NULL;
    String range = text;
    if (span.matches() && isCount(span.group(2).split(" ", 2)[0])) {
      length = amount(span.group(2), order, 0);
      range = span.group(1) + ("inclusive".equals(span.group(3)) ? "_inclusive" : "");
    } else if (!Set.of("current", "cumulative", "all").contains(text)) {
      throw invalidDefinition(
          "'"
              + text
              + "' is not a range; write current, cumulative, all, or for example trailing 7 day or leading 3 month inclusive");
    }
    return new WindowMeasure.Frame(
        names.roles().track(order),
        anchor(entry, range),
        WindowMeasure.Range.valueOf(range.toUpperCase(Locale.ROOT)),
        length,
        offsets,
        environment.zone());
  }

  private static WindowMeasure.Anchor anchor(WindowDefinition entry, String range) {
    if (entry.semiAdditive() == null && entry.offset() != null && range.equals("current")) {
      return WindowMeasure.Anchor.ONLY;
    }
    return entry.semiAdditive() == WindowDefinition.SemiAdditive.FIRST
        ? WindowMeasure.Anchor.FIRST
        : WindowMeasure.Anchor.LAST;
  }

  /** Parses a distance: an interval if the order is a time, and a number if it is a number. */
  Expr amount(String text, Dimension order) {
    return amount(text, order, -MAX_COUNT);
  }

  private Expr amount(String text, Dimension order, long least) {
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches() || !isCount(amount.group(2))) {
      throw invalidDefinition("'" + text + "' is not an amount; write for example -1 month");
    }
    String number = amount.group(1) + amount.group(2);
    String unit = amount.group(3);
    Optional<Expr> parameter = parameter(amount.group(2), amount.group(1), least);
    if (order.type().isTemporal()) {
      if (unit == null) {
        throw invalidDefinition(
            "'%s' is a %s, so %s needs a unit, such as day or month"
                .formatted(order.name(), order.type(), number));
      }
      Expr interval =
          Casts.explicit(
              Literal.untyped((parameter.isPresent() ? "1" : number) + " " + unit),
              DataType.INTERVAL,
              environment);
      return parameter
          .map(count -> ScalarFunctions.call("*", List.of(interval, count), environment))
          .orElse(interval);
    }
    if (!order.type().isExactNumber()) {
      throw invalidDefinition(
          "'%s' is %s; only a date, a time or an exact number has distances"
              .formatted(order.name(), order.type()));
    }
    boolean countsYears =
        order.expr() instanceof Call call
            && call.operator().equals(new Operator.Extract(DatePart.YEAR));
    if (unit != null && !(countsYears && unit.matches("years?"))) {
      throw invalidDefinition(
          "'%s' is a number, so write %s without '%s', or order by a date"
              .formatted(order.name(), number, unit));
    }
    return parameter.orElseGet(() -> Literal.of(Long.parseLong(number)));
  }

  private boolean isCount(String word) {
    return word.matches("\\d{1,9}") || environment.parameters().containsKey(word);
  }

  /**
   * Returns the count that a parameter gives, if the word is one. Each query's value is checked.
   */
  private Optional<Expr> parameter(String word, String sign, long least) {
    Expr use = environment.parameters().get(word);
    if (use == null) {
      return Optional.empty();
    }
    if (!use.type().isInteger()) {
      throw invalidDefinition("Parameter '" + word + "' counts periods, so it must be an integer");
    }
    Function<List<Expr>, Expr> count =
        values ->
            Literal.valueOf(values.get(0), Long.class)
                .filter(value -> value >= least && value <= MAX_COUNT)
                .map(value -> Literal.of(sign.equals("-") ? -value : value))
                .orElseThrow(
                    () ->
                        QueryErrors.invalidValue(
                            "Parameter '%s' counts periods, so it must be a number from %d to %d"
                                .formatted(word, least, MAX_COUNT)));
    return Optional.of(
        new Call(
            new Operator.Deferred(sign + "count from " + least, count),
            List.of(use),
            DataType.INTEGER));
  }

  static String words(Snippet snippet) {
    return snippet.text().strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
  }
}
