package dev.quern.server.demo;

import java.util.List;

/** One chart of the demo's sales dashboard. */
record DemoTile(String title, String template) {
  static final List<DemoTile> DASHBOARD =
      List.of(
          new DemoTile(
              "Headline figures",
              """
              SELECT MEASURE(revenue), MEASURE(units), MEASURE(avg_discount)
              FROM sales WHERE region = '{region}' AND ship_year = {year}"""),
          new DemoTile(
              "Revenue by month",
              """
              SELECT ship_month, MEASURE(revenue)
              FROM sales WHERE region = '{region}' AND ship_year <= {year}
              GROUP BY ALL ORDER BY ship_month"""),
          new DemoTile(
              "Revenue by nation",
              """
              SELECT nation, MEASURE(revenue) AS revenue
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY 2 DESC, nation"""),
          new DemoTile(
              "Unit price by segment",
              """
              SELECT segment, MEASURE(unit_price), MEASURE(avg_discount)
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY segment"""),
          new DemoTile(
              "Top ten brands",
              """
              SELECT brand, MEASURE(revenue) AS revenue, MEASURE(units)
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY 2 DESC, brand LIMIT 10"""),
          new DemoTile(
              "Promotions by month",
              """
              SELECT ship_month, MEASURE(promo_share)
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY ship_month"""),
          new DemoTile(
              "Late lines by ship mode",
              """
              SELECT ship_mode, priority, MEASURE(late_rate)
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY ship_mode, priority"""),
          new DemoTile(
              "Returns by supplier nation",
              """
              SELECT supplier_nation, MEASURE(return_rate), MEASURE(lines)
              FROM sales WHERE region = '{region}' AND ship_year = {year}
              GROUP BY ALL ORDER BY supplier_nation"""));

  private static final List<String> REGIONS =
      List.of("ASIA", "EUROPE", "AMERICA", "MIDDLE EAST", "AFRICA");
  private static final int FIRST_YEAR = 1992;
  private static final int YEARS = 7;

  /** How many loads pass before the same filter values come round again. */
  static final int DISTINCT_LOADS = REGIONS.size() * YEARS;

  /** Returns the tile's query for the n-th load of the dashboard. */
  String sql(int load) {
    return template
        .replace("{region}", REGIONS.get(load % REGIONS.size()))
        .replace("{year}", Integer.toString(FIRST_YEAR + load % YEARS));
  }
}
