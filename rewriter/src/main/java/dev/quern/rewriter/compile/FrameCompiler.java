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
import dev.quern.rewriter.algebra.WindowMeasure;
import dev.quern.rewriter.function.Casts;
import dev.quern.rewriter.function.SqlEnvironment;
import dev.quern.rewriter.view.Dimension;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one entry of a measure's {@code window}. */
record FrameCompiler(ViewScope names, SqlEnvironment environment, FaultCollector faults) {
  private static final Pattern SPAN =
      Pattern.compile("(trailing|leading) (\\d{1,9}(?: \\w+?)??)(?: (inclusive|exclusive))?");
  private static final Pattern AMOUNT = Pattern.compile("([+-]?) ?(\\d{1,9})(?: (\\w+))?");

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
    if (span.matches()) {
      length = amount(span.group(2), order);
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
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      throw invalidDefinition("'" + text + "' is not an amount; write for example -1 month");
    }
    String number = amount.group(1) + amount.group(2);
    String unit = amount.group(3);
    if (order.type().isTemporal()) {
      if (unit == null) {
        throw invalidDefinition(
            "'%s' is a %s, so %s needs a unit, such as day or month"
                .formatted(order.name(), order.type(), number));
      }
      return Casts.explicit(Literal.untyped(number + " " + unit), DataType.INTERVAL, environment);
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
    return Literal.of(Long.parseLong(number));
  }

  static String words(Snippet snippet) {
    return snippet.text().strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
  }
}
