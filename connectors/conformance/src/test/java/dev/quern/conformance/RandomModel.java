package dev.quern.conformance;

import static java.util.stream.Collectors.joining;

import dev.quern.conformance.evaluator.Aggregate;
import dev.quern.conformance.evaluator.Condition;
import dev.quern.conformance.evaluator.Dimension;
import dev.quern.conformance.evaluator.Measure;
import dev.quern.conformance.evaluator.Reducer;
import dev.quern.conformance.evaluator.Row;
import dev.quern.conformance.evaluator.Scope;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An Ossie model of a graph's tables, in which customers have two roles, and random queries of it.
 */
final class RandomModel {
  static final String NAME = "shop";

  static final String SETTINGS =
      """
      access: {row_filter: "is_member('owner') OR towns__region = user_attribute('region')"}
      materialization:
        materialized_views:
          - name: daily
            dimensions: [calendar__cal_date, calendar__fy, calendar__fp, towns__region, buyers__id, buyers__grade]
            measures: [revenue, refund_count, mean_refund, shoppers, units_sold]
      """;

  private static final Map<String, List<String>> REACHED =
      Map.of(
          "buyers", List.of("buyers", "towns"),
          "refunds", List.of("refunds", "buyers", "towns", "calendar"),
          "sales", List.of("sales", "buyers", "payers", "towns", "calendar"),
          "lines", List.of("lines", "sales", "buyers", "payers", "towns", "calendar"));

  /** A metric with the home datasets of its aggregates. */
  private record Metric(String name, String sql, List<String> homes, Measure measure) {}

  private static final Metric REVENUE =
      metric("revenue", "sales", "SUM(sales.amount)", Reducer.SUM, "fact.amount");
  private static final Metric RETURNS =
      metric("refund_count", "refunds", "COUNT(refunds.id)", Reducer.COUNT, "fact.id");
  private static final Metric UNITS =
      metric("units_sold", "lines", "SUM(lines.units)", Reducer.SUM, "line.units");
  private static final Metric CREDIT =
      metric("total_credit", "buyers", "SUM(buyers.credit)", Reducer.SUM, "buyer.credit");
  private static final List<Metric> METRICS =
      List.of(
          REVENUE,
          RETURNS,
          UNITS,
          CREDIT,
          metric("mean_refund", "refunds", "AVG(refunds.amount)", Reducer.AVG, "fact.amount"),
          metric(
              "shoppers",
              "sales",
              "COUNT(DISTINCT sales.buyer_id)",
              Reducer.COUNT_DISTINCT,
              "fact.buyer_id"),
          formula("price", REVENUE, "/", UNITS),
          formula("per_refund", REVENUE, "/", RETURNS),
          formula("units_kept", UNITS, "-", RETURNS),
          formula("credit_left", CREDIT, "-", REVENUE));

  private final Dice dice;
  private final List<Row> rows;
  private final List<Dimension> dimensions;

  RandomModel(Dice dice, RandomGraph graph) {
    this.dice = dice;
    rows = graph.rows();
    Dimension booked = Dimension.column("sales__booked", "fact.booked");
    Dimension date = graph.calendar.column("calendar__cal_date", 0, booked);
    dimensions =
        List.of(
            booked,
            date,
            date.derive(
                "date_trunc('month', calendar__cal_date)",
                LocalDate.class,
                day -> day.withDayOfMonth(1)),
            graph.calendar.column("calendar__fy", 1, booked),
            graph.calendar.column("calendar__fp", 2, booked),
            Dimension.column("sales__channel", "fact.channel"),
            Dimension.column("refunds__channel", "fact.channel"),
            Dimension.column("lines__units", "line.units"),
            Dimension.column("towns__region", "town.region"),
            Dimension.column("buyers__id", "buyer.id"),
            grade("buyers", "buyer"),
            grade("payers", "payer"));
  }

  /**
   * A computed field is NULL for a row that has no match, whatever its expression makes of NULL.
   */
  private static Dimension grade(String dataset, String alias) {
    return new Dimension(
        dataset + "__grade",
        Dimension.Kind.OTHER,
        null,
        row ->
            row.get(alias + ".id") == null
                ? null
                : Objects.requireNonNullElse(row.get(alias + ".tier"), "none"));
  }

  private static Metric metric(
      String name, String home, String sql, Reducer reducer, String column) {
    return new Metric(
        name, sql, List.of(home), Aggregate.of(reducer, column).from(RandomGraph.isFrom(home)));
  }

  private static Metric formula(String name, Metric left, String operator, Metric right) {
    return new Metric(
        name,
        left.sql + " " + operator + " " + right.sql,
        Stream.concat(left.homes.stream(), right.homes.stream()).toList(),
        left.measure.combine((a, b) -> operator.equals("/") ? a / b : a - b, right.measure));
  }

  static String yaml() {
    String grade = "grade=COALESCE(tier, 'none')";
    return "version: 0.3.0.dev0\nname: shop\ndatasets:\n"
        + dataset("towns", "towns", "id", "region")
        + dataset("buyers", "customers", "id", "town_id", "credit", grade)
        + dataset("payers", "customers", "id", grade)
        + dataset("calendar", "calendar", "cal_date", "fy", "fp")
        + dataset("sales", "sales", "id", "booked", "buyer_id", "payer_id", "channel", "amount")
        + dataset("refunds", "refunds", "id", "booked", "buyer_id", "channel", "amount")
        + dataset("lines", "lines", "id", "sale_id", "units")
        + """
        relationships:
          - {name: lives, from: buyers, to: towns, from_columns: [town_id], to_columns: [id]}
          - {name: bought, from: sales, to: buyers, from_columns: [buyer_id], to_columns: [id]}
          - {name: paid, from: sales, to: payers, from_columns: [payer_id], to_columns: [id]}
          - {name: sold_on, from: sales, to: calendar, from_columns: [booked], to_columns: [cal_date]}
          - {name: returned, from: refunds, to: buyers, from_columns: [buyer_id], to_columns: [id]}
          - {name: returned_on, from: refunds, to: calendar, from_columns: [booked], to_columns: [cal_date]}
          - {name: part_of, from: lines, to: sales, from_columns: [sale_id], to_columns: [id]}
        metrics:
        """
        + METRICS.stream().map(it -> "  - " + named(it.name, it.sql) + "\n").collect(joining());
  }

  /** A field is a column, or {@code name=expression}. The first is the key. */
  private static String dataset(String name, String table, String... fields) {
    return "  - {name: %s, source: %s, primary_key: [%s], fields: %s}\n"
        .formatted(
            name,
            table,
            fields[0],
            Stream.of(fields)
                .map(field -> field.split("=", 2))
                .map(sides -> named(sides[0], sides[sides.length - 1]))
                .toList());
  }

  private static String named(String name, String sql) {
    return "{name: %s, expression: {sql: \"%s\"}}".formatted(name, sql);
  }

  /** Picks metrics, and then groups and filters from the datasets that all their homes reach. */
  RandomQuestion question(boolean isOwner) {
    List<Metric> metrics = dice.some(METRICS, 1, 2);
    List<String> homes = metrics.stream().flatMap(metric -> metric.homes.stream()).toList();
    List<Dimension> reached =
        dimensions.stream()
            .filter(it -> homes.stream().allMatch(home -> reaches(home, it)))
            .toList();
    Supplier<Condition> conditions = () -> RandomQuestion.condition(dice, dice.of(reached), rows);
    return RandomQuestion.of(
        dice,
        NAME,
        new Scope(
            rows.stream().filter(row -> isOwner || "north".equals(row.get("town.region"))).toList(),
            dice.some(reached, 0, 3),
            Stream.generate(conditions).limit(dice.below(3)).toList()),
        metrics.stream().map(it -> new Written(it.name, it.measure)).toList(),
        conditions);
  }

  private static boolean reaches(String home, Dimension dimension) {
    return REACHED.get(home).stream().anyMatch(dataset -> dimension.sql().contains(dataset + "__"));
  }
}
