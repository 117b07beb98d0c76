package dev.quern.conformance;

import dev.quern.conformance.evaluator.Condition;
import dev.quern.conformance.evaluator.Dimension;
import dev.quern.conformance.evaluator.Row;
import dev.quern.conformance.evaluator.Scope;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A random view on each fact table of a graph, a view that combines them, and queries of them. */
final class RandomViews {
  private static final int DEFAULT_SMALLEST = 7;
  private static final LocalDate CUTOFF = LocalDate.of(2024, 2, 29);

  /** A view. Its row filter applies to all viewers but owners. */
  private record View(
      String name,
      String yaml,
      List<Written> measures,
      Predicate<Row> filter,
      Predicate<Row> rowFilter) {}

  private record Rule(String sql, Predicate<Row> test) {}

  private final Dice dice;
  private final RandomGraph graph;
  private final FactDimensions by;
  private final List<Row> rows;
  private final View sold;
  private final View refunded;
  private final List<Written> formulas = new ArrayList<>();
  private final StringBuilder combined =
      new StringBuilder("combine: [sold, refunded]\nmeasures:\n");

  RandomViews(Dice dice, RandomGraph graph) {
    this.dice = dice;
    this.graph = graph;
    by = new FactDimensions(dice, graph.calendar);
    rows = graph.rows();
    sold = view("sold", "sales", "CAST(source.placed AS DATE)");
    refunded = view("refunded", "refunds", "source.booked");
    for (int i = 0; i < 4; i++) {
      var formula = RandomMeasures.formula(dice, dice.of(sold.measures), refunded.measures);
      combined.append("  - {name: both%d, %s}\n".formatted(i, formula.text()));
      formulas.add(new Written("both" + i, formula.measure()));
    }
  }

  /** Returns each view's YAML by its name, in the order in which to define them. */
  Map<String, String> definitions() {
    Map<String, String> all = new LinkedHashMap<>();
    all.put(sold.name, sold.yaml);
    all.put(refunded.name, refunded.yaml);
    all.put("business", combined.toString());
    return all;
  }

  /** Returns the lines that define the measures that some SQL names, and those they build on. */
  String measuresIn(String sql) {
    StringBuilder lines = new StringBuilder();
    for (String line : String.join("", definitions().values()).lines().toList()) {
      if (line.startsWith("  - {name: ")
          && sql.contains(line.replaceFirst(".*?name: (\\w+).*", "MEASURE($1)"))) {
        lines.append(line).append('\n').append(measuresIn(line));
      }
    }
    return lines.toString();
  }

  private View view(String name, String table, String day) {
    RandomMeasures measures = new RandomMeasures(dice, graph, by, name);
    Rule filter =
        dice.of(
            List.of(
                new Rule("true", row -> true),
                new Rule("true", row -> true),
                new Rule("amount >= " + RandomMeasures.PARAMETER, RandomMeasures::isLarge),
                new Rule("cal.fy IS NOT NULL", row -> by.fiscalYear.of(row) != null),
                new Rule(day + " <= " + Table.literal(CUTOFF), this::isEarly)));
    Rule rowFilter =
        dice.of(
            List.of(
                new Rule(
                    "region = user_attribute('region')", row -> "north".equals(by.region.of(row))),
                new Rule("day <= " + Table.literal(CUTOFF), this::isEarly)));
    List<String> names = measures.named().stream().map(Written::text).toList();
    String yaml =
        """
        source: %s
        timezone: %s
        parameters: [{name: %s, data_type: int, default: %d}]
        filter: %s
        access: {row_filter: "is_member('owner') OR %s"}
        %s%smaterialization:
          materialized_views:
            - name: daily
              dimensions: [day, fiscal_year, fiscal_period, workday, channel, buyer_key, region, payer_tier]
              measures: %s
            - {name: coarse, dimensions: %s, measures: %s}
        """
            .formatted(
                table,
                graph.zone,
                RandomMeasures.PARAMETER,
                DEFAULT_SMALLEST,
                filter.sql,
                rowFilter.sql,
                FactDimensions.YAML.formatted(day),
                measures.yaml(),
                dice.some(names, 15, 20),
                List.of(
                    dice.of("day", "month", "month", "fiscal_period"),
                    dice.of("region", "channel")),
                dice.some(names, 10, 20));
    Predicate<Row> home = RandomGraph.isFrom(table);
    return new View(
        name,
        yaml,
        measures.named().stream()
            .map(it -> new Written(it.text(), it.measure().from(home)))
            .toList(),
        home.and(filter.test),
        rowFilter.test);
  }

  private boolean isEarly(Row row) {
    return by.day.of(row) instanceof LocalDate day && !day.isAfter(CUTOFF);
  }

  RandomQuestion question(boolean isOwner) {
    List<View> views =
        dice.of(List.of(List.of(sold), List.of(sold), List.of(refunded), List.of(sold, refunded)));
    boolean combines = views.size() > 1;
    int smallest = !combines && dice.oneIn(6) ? dice.of(List.of(0, 20)) : DEFAULT_SMALLEST;
    String from = combines ? "business" : views.get(0).name;
    if (smallest != DEFAULT_SMALLEST) {
      from += "(%s => %d)".formatted(RandomMeasures.PARAMETER, smallest);
    }
    List<Written> measures = new ArrayList<>();
    List<Row> visible = new ArrayList<>();
    for (View view : views) {
      measures.addAll(dice.some(view.measures, 1, combines ? 1 : 2));
      rows.stream()
          .map(row -> row.with(RandomMeasures.PARAMETER, smallest))
          .filter(view.filter)
          .filter(row -> isOwner || view.rowFilter.test(row))
          .forEach(visible::add);
    }
    if (combines && dice.oneIn(2)) {
      measures = List.of(dice.of(formulas));
    }
    List<Dimension> groups =
        new ArrayList<>(dice.some(by.periods(), dice.oneIn(4) ? 0 : 1, dice.oneIn(5) ? 2 : 1));
    groups.addAll(dice.some(by.others(), 0, dice.oneIn(5) ? 2 : 1));
    boolean hasSpine =
        measures.stream()
            .anyMatch(it -> measuresIn("MEASURE(" + it.text() + ")").contains("spine:"));
    Supplier<Condition> conditions = () -> condition(hasSpine);
    List<Condition> filters =
        new ArrayList<>(Stream.generate(conditions).limit(dice.below(3)).toList());
    // Only in sold is the day computed from the timestamp.
    if (views.equals(List.of(sold)) && dice.oneIn(3)) {
      filters.add(timestampRange());
    }
    return RandomQuestion.of(dice, from, new Scope(visible, groups, filters), measures, conditions);
  }

  /**
   * Picks a condition on the date, on another dimension, or now and then on either. It is not
   * defined which of a spine's empty periods pass the last kind.
   */
  private Condition condition(boolean hasSpine) {
    if (!hasSpine && dice.oneIn(6)) {
      return conditionOn(by.dates()).or(conditionOn(by.others()));
    }
    return conditionOn(dice.oneIn(3) ? by.others() : by.dates());
  }

  private Condition conditionOn(List<Dimension> choices) {
    return RandomQuestion.condition(dice, dice.of(choices), rows);
  }

  /** Picks a range that starts and ends at a multiple of six hours, mostly inside a day. */
  private Condition timestampRange() {
    LocalDateTime start = graph.calendar.day().atTime(6 * dice.below(4), 0);
    LocalDateTime end =
        start.plusDays(dice.of(List.of(0, 2, 31, 400))).plusHours(6L + 6L * dice.below(4));
    boolean closed = dice.oneIn(2);
    return Condition.on(
        by.placedAt,
        (closed ? "@ BETWEEN %s AND %s" : "@ >= %s AND @ < %s")
            .formatted(Table.literal(start), Table.literal(end)),
        it -> Dimension.compare(it, start) >= 0 && Dimension.compare(it, end) < (closed ? 1 : 0));
  }
}
