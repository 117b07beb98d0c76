package dev.quern.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A shape of query on the example's sales view. Its filter values change with every request. */
record Tile(List<String> groups, List<String> filters, List<String> measures) {
  private static final List<String> GROUPS =
      names("ship_year ship_month ship_mode priority segment nation region brand supplier_nation");
  private static final List<String> FILTERS =
      names("ship_year ship_date ship_mode priority segment region");
  private static final List<String> MEASURES =
      names(
          """
          revenue units lines avg_discount returned_lines late_lines promo_revenue \
          unit_price return_rate late_rate promo_share""");
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "ship_mode", List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK"),
          "priority", List.of("1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW"),
          "segment", List.of("AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY"),
          "region", List.of("AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"));

  /** Draws up to two groups, two filters and three measures. One in twelve counts customers. */
  static Tile ofDashboard(Random random) {
    List<String> groups = some(GROUPS, random.nextInt(3), random);
    List<String> filters = some(FILTERS, random.nextInt(3), random);
    return random.nextInt(12) == 0
        ? new Tile(
            groups, filters.stream().filter(VALUES::containsKey).toList(), List.of("customers"))
        : new Tile(groups, filters, some(MEASURES, 1 + random.nextInt(3), random));
  }

  /** Draws a one-off query, from many more combinations than will ever be drawn. */
  static Tile adHoc(Random random) {
    return new Tile(
        some(GROUPS, 2 + random.nextInt(2), random),
        some(FILTERS, 1 + random.nextInt(3), random),
        some(MEASURES, 2 + random.nextInt(4), random));
  }

  static List<Tile> dashboard(int tiles, Random random) {
    return Stream.generate(() -> ofDashboard(random)).distinct().limit(tiles).toList();
  }

  String sql(Random random) {
    var where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    filters.forEach(name -> where.add(filter(name, random)));
    return Stream.concat(groups.stream(), measures.stream().map(name -> "MEASURE(" + name + ")"))
            .collect(joining(", ", "SELECT ", " FROM sales"))
        + where
        + (groups.isEmpty() ? "" : " GROUP BY " + String.join(", ", groups));
  }

  private static String filter(String dimension, Random random) {
    int year = 1992 + random.nextInt(7);
    if (dimension.equals("ship_year")) {
      return "ship_year = " + year;
    }
    if (dimension.equals("ship_date")) {
      return "ship_date >= DATE '" + LocalDate.of(year, 1 + random.nextInt(12), 1) + "'";
    }
    return dimension + " = '" + some(requireNonNull(VALUES.get(dimension)), 1, random).get(0) + "'";
  }

  private static List<String> some(List<String> all, int count, Random random) {
    return random.ints(0, all.size()).distinct().limit(count).sorted().mapToObj(all::get).toList();
  }

  private static List<String> names(String list) {
    return List.of(list.split(" "));
  }
}
