package dev.quern.bench;

import java.util.List;
import java.util.Map;

/**
 * A view that combines the sales view with a second fact table, and compares sales with last
 * year's.
 */
final class BusinessView {
  static final String NAME = "business";
  static final String SECOND_FACT = "bookings";

  static final Map<String, String> FILES =
      Map.of(
          SECOND_FACT,
          """
          source: tpch.orders
          joins:
            - {name: customer, source: tpch.customer, on: o_custkey = c_custkey}
            - {name: nation, source: tpch.nation, on: customer.c_nationkey = n_nationkey}
            - {name: region, source: tpch.region, on: nation.n_regionkey = r_regionkey}
          dimensions:
            # The month has the name that it has in sales, which makes the two one dimension.
            - {name: ship_month, expr: "DATE_TRUNC('MONTH', o_orderdate)"}
            - {name: region, expr: region.r_name}
            - {name: segment, expr: customer.c_mktsegment}
          measures:
            - {name: booked, expr: SUM(o_totalprice)}
          materialization:
            materialized_views:
              - {name: market, dimensions: [ship_month, region, segment], measures: [booked]}
          """,
          NAME,
          """
          combine: [sales, bookings]
          measures:
            - {name: book_to_bill, expr: booked / revenue}
            - {name: revenue_last_year, expr: revenue, shift: {dimension: ship_month, by: -1 year}}
            - {name: growth_factor, expr: revenue / revenue_last_year}
          """);

  /** Stacks this year's sales and the bookings. */
  static final SalesRollup TWO_FACTS =
      stacked(
          "two_facts",
          "booked",
          """
          SELECT CAST(date_trunc('month', o_orderdate) AS date), r_name, c_mktsegment, NULL, sum(o_totalprice)
          FROM orders
          JOIN customer ON o_custkey = c_custkey
          JOIN nation ON c_nationkey = n_nationkey
          JOIN region ON n_regionkey = r_regionkey
          GROUP BY 1, 2, 3""");

  /** Stacks this year's sales and last year's. */
  static final SalesRollup TWO_YEARS =
      stacked(
          "two_years",
          "revenue_last_year",
          "SELECT CAST(ship_month + INTERVAL '1' YEAR AS date), region, segment, NULL, revenue FROM market");

  private BusinessView() {}

  private static SalesRollup stacked(String name, String column, String otherRows) {
    return new SalesRollup(
        name,
        List.of("ship_month", "region", "segment"),
        "WITH market AS (%s) SELECT ship_month, region, segment, revenue, NULL AS %s FROM market UNION ALL %s"
            .formatted(SalesRollup.MARKET.query(), column, otherRows));
  }
}
