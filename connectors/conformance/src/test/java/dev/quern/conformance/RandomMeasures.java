package dev.quern.conformance;

import static dev.quern.conformance.Written.expr;

import dev.quern.conformance.evaluator.Aggregate;
import dev.quern.conformance.evaluator.Dimension;
import dev.quern.conformance.evaluator.Frame;
import dev.quern.conformance.evaluator.Frame.Range;
import dev.quern.conformance.evaluator.Measure;
import dev.quern.conformance.evaluator.Reducer;
import dev.quern.conformance.evaluator.Row;
import java.time.Period;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Random measures of a view with {@link FactDimensions}, in YAML and in Java. */
final class RandomMeasures {
  /** The view's parameter, and the column in which the evaluator's rows hold its value. */
  static final String PARAMETER = "smallest";

  private record Span(String text, Period period) {}

  private final Dice dice;
  private final FactDimensions by;
  private final List<Written> aggregates;
  private final List<Written> named = new ArrayList<>();
  private final StringBuilder yaml = new StringBuilder("measures:\n");

  RandomMeasures(Dice dice, RandomGraph graph, FactDimensions by, String prefix) {
    this.dice = dice;
    this.by = by;
    aggregates = aggregates(graph.linesOfFact());
    for (int i = 0; i < 20; i++) {
      Written measure = i < 3 ? dice.of(aggregates) : i < 15 ? withKeys() : overEarlier();
      yaml.append("  - {name: %s%d, %s}\n".formatted(prefix, i, measure.text()));
      named.add(new Written(prefix + i, measure.measure()));
    }
  }

  String yaml() {
    return yaml.toString();
  }

  List<Written> named() {
    return named;
  }

  private List<Written> aggregates(Function<Row, List<Row>> lines) {
    Function<Row, @Nullable Object> buyer = row -> row.get("buyer.id");
    Aggregate credit = Aggregate.of(Reducer.SUM, "buyer.credit");
    Aggregate total = Aggregate.of(Reducer.SUM, "fact.amount");
    Aggregate count = Aggregate.of(Reducer.COUNT, row -> 1);
    return List.of(
        expr("SUM(amount)", total),
        expr("SUM(source.amount)", total),
        expr("COUNT(1)", count),
        expr("AVG(amount)", Aggregate.of(Reducer.AVG, "fact.amount")),
        expr("MIN(amount)", Aggregate.of(Reducer.MIN, "fact.amount")),
        expr("MEDIAN(amount)", Aggregate.of(Reducer.MEDIAN, "fact.amount")),
        expr("SUM(amount) / COUNT(1)", total.combine((a, b) -> a / b, count)),
        expr("COUNT(DISTINCT buyer_id)", Aggregate.of(Reducer.COUNT_DISTINCT, "fact.buyer_id")),
        expr("MAX(year)", Aggregate.of(Reducer.MAX, by.year::of)),
        expr("MAX(payer.credit)", Aggregate.of(Reducer.MAX, "payer.credit")),
        expr(
            "SUM(amount) FILTER (WHERE cal.working)",
            sumIf(row -> Objects.equals(by.workday.of(row), true))),
        expr(
            "SUM(amount) FILTER (WHERE amount >= " + PARAMETER + ")",
            sumIf(RandomMeasures::isLarge)),
        expr("SUM(lines.units)", Aggregate.of(Reducer.SUM, "line.units").over(lines)),
        expr("AVG(lines.units)", Aggregate.of(Reducer.AVG, "line.units").over(lines)),
        per("SUM(buyer.credit)", "source", credit),
        per("SUM(buyer.credit)", "buyer", credit.per(buyer)),
        per("COUNT(buyer.credit)", "buyer", Aggregate.of(Reducer.COUNT, "buyer.credit").per(buyer)),
        per(
            "AVG(COALESCE(payer.credit, 3))",
            "payer",
            Aggregate.of(Reducer.AVG, row -> Objects.requireNonNullElse(row.get("payer.credit"), 3))
                .per(row -> row.get("payer.id"))),
        per("SUM(buyer.town.people)", "buyer", Aggregate.of(Reducer.SUM, "town.people").per(buyer)),
        per(
            "SUM(buyer.town.people)",
            "town",
            Aggregate.of(Reducer.SUM, "town.people").per(row -> row.get("town.id"))),
        per("SUM(cal.fy)", "cal", Aggregate.of(Reducer.SUM, by.fiscalYear::of).per(by.day::of)));
  }

  /** Tests {@code amount >= smallest}. */
  static boolean isLarge(Row row) {
    return row.get("fact.amount") instanceof Integer amount
        && row.get(PARAMETER) instanceof Integer smallest
        && amount >= smallest;
  }

  private static Aggregate sumIf(Predicate<Row> test) {
    return Aggregate.of(Reducer.SUM, row -> test.test(row) ? row.get("fact.amount") : null);
  }

  private static Written per(String sql, String join, Measure measure) {
    return expr(sql, measure).and("per: " + join, measure);
  }

  /** Adds keys to an aggregate, in the order in which they apply. */
  private Written withKeys() {
    Written measure = dice.of(aggregates);
    measure = dice.oneIn(2) ? window(measure) : measure;
    measure = dice.oneIn(5) ? partition(measure) : measure;
    measure = dice.oneIn(3) ? shift(measure) : measure;
    measure = dice.oneIn(3) ? spine(measure) : measure;
    return dice.oneIn(5) ? fill(measure) : measure;
  }

  /** Builds on earlier measures, by a formula or by one more key. */
  private Written overEarlier() {
    Written earlier = dice.of(named);
    Written same = expr("MEASURE(" + earlier.text() + ")", earlier.measure());
    return switch (dice.below(7)) {
      case 0 -> shift(same);
      case 1 -> partition(same);
      case 2 -> fill(same);
      case 3 -> spine(same);
      default -> formula(dice, earlier, named);
    };
  }

  /** Divides only by a plain aggregate, since rounding may keep any other from being zero. */
  static Written formula(Dice dice, Written left, List<Written> measures) {
    boolean divides = dice.oneIn(2);
    Written right = dice.of(divides ? measures.subList(0, 3) : measures);
    return expr(
        "MEASURE(%s) %s MEASURE(%s)".formatted(left.text(), divides ? "/" : "-", right.text()),
        left.measure().combine((a, b) -> divides ? a / b : a - b, right.measure()));
  }

  private Written window(Written inner) {
    boolean first = dice.oneIn(4);
    Map<Frame, String> frames = new LinkedHashMap<>();
    switch (dice.below(8)) {
      case 0, 1 -> {
        frames.putAll(entry(by.day, Range.CUMULATIVE, first));
        frames.putAll(entry(dice.of(List.of(by.year, by.fiscalYear)), Range.CURRENT, first));
      }
      case 2 -> frames.putAll(entry(dice.of(List.of(by.channel, by.buyer)), Range.ALL, first));
      default -> {
        Dimension order = dice.of(List.of(by.day, by.day, by.day, by.month, by.year));
        Span offset = dice.oneIn(3) ? span(order, dice.of(List.of(-1, -1, 1))) : null;
        frames.putAll(entry(order, dice.of(List.of(Range.values())), offset, first));
      }
    }
    return inner.and(
        "window: " + frames.values(), inner.measure().window(List.copyOf(frames.keySet())));
  }

  private Map<Frame, String> entry(Dimension order, Range range, boolean first) {
    return entry(order, range, null, first);
  }

  private Map<Frame, String> entry(
      Dimension order, Range range, @Nullable Span offset, boolean first) {
    Span length = span(order, 1);
    String words = range.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return Map.of(
        new Frame(order, range, length.period, offset == null ? Period.ZERO : offset.period, first),
        "{order: %s, range: %s, semiadditive: %s%s}"
            .formatted(
                order.sql(),
                words.replaceFirst("ing\\b", "ing " + length.text),
                first ? "first" : "last",
                offset == null ? "" : ", offset: " + offset.text));
  }

  /** Picks a length of time that suits the dimension. */
  private Span span(Dimension date, int sign) {
    if (date.equals(by.year)) {
      return new Span(String.valueOf(sign), Period.ofYears(sign));
    }
    int count = sign * dice.of(List.of(1, 1, 2, 7));
    List<Span> spans =
        List.of(
            new Span(sign + " year", Period.ofYears(sign)),
            new Span(count + " month", Period.ofMonths(count)),
            new Span(count + " week", Period.ofWeeks(count)),
            new Span(count + " day", Period.ofDays(count)));
    return dice.of(date.equals(by.month) ? spans.subList(0, 2) : spans);
  }

  private Written partition(Written inner) {
    List<Dimension> dates =
        by.spine.equals(by.day) ? List.of(by.day, by.fiscalPeriod) : List.of(by.year);
    List<Dimension> include =
        dice.some(List.of(dice.of(dates), by.month, by.buyer, by.channel), 1, 2);
    Reducer outer =
        dice.of(List.of(Reducer.SUM, Reducer.AVG, Reducer.MIN, Reducer.MAX, Reducer.MEDIAN));
    return inner.and(
        "partition: {include: %s, outer_aggregate: %s}"
            .formatted(
                include.stream().map(Dimension::sql).toList(),
                outer.name().toLowerCase(Locale.ROOT)),
        inner.measure().partition(include, outer));
  }

  private Written shift(Written inner) {
    Dimension date = dice.oneIn(5) ? by.month : by.day;
    Span span = span(date, dice.of(List.of(-1, -1, 1)));
    return inner.and(
        "shift: {dimension: %s, by: %s}".formatted(date.sql(), span.text),
        inner.measure().shift(span.period));
  }

  private Written spine(Written inner) {
    return inner.and("spine: " + by.spine.sql(), inner.measure().spine(by.spine));
  }

  private Written fill(Written inner) {
    int constant = dice.of(List.of(0, -1));
    return inner.and("fill: " + constant, inner.measure().fill(constant));
  }
}
