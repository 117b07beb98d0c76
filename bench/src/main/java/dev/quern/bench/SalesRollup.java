package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A rollup of the example's sales view: as Quern declares it, and as one would build it by hand.
 * The hand-written SQL owes nothing to Quern, and runs on all three engines.
 *
 * @param query the hand-written SQL
 */
record SalesRollup(String name, List<String> dimensions, String query) {
  static final SalesRollup MARKET = of("market", "ship_month", "ship_year", "region", "segment");
  static final SalesRollup NATIONS = of("nations", "ship_month", "region", "nation", "segment");
  static final SalesRollup BRANDS = of("brands", "ship_month", "region", "brand");
  static final SalesRollup SHIPPING =
      of("shipping", "ship_month", "region", "ship_mode", "priority");
  static final SalesRollup TRADE = of("trade", "ship_year", "region", "supplier_nation");
  static final List<SalesRollup> DECLARED = List.of(MARKET, NATIONS, BRANDS, SHIPPING, TRADE);

  /** Only the reference has this one, so Quern must answer its questions from the sources. */
  static final SalesRollup UNDECLARED =
      of("undeclared", "ship_month", "region", "segment", "ship_mode");

  /** One row for each order line. */
  static final String LINES =
      """
      SELECT l_shipdate AS ship_date, CAST(date_trunc('month', l_shipdate) AS date) AS ship_month,
        CAST(extract(year FROM l_shipdate) AS integer) AS ship_year, l_shipmode AS ship_mode,
        o_orderpriority AS priority, c_mktsegment AS segment, home.n_name AS nation, r_name AS region,
        p_brand AS brand, origin.n_name AS supplier_nation, l_quantity AS quantity, l_discount AS discount,
        l_extendedprice * (1 - l_discount) AS price, l_returnflag = 'R' AS is_returned,
        l_receiptdate > l_commitdate AS is_late, p_type LIKE 'PROMO%' AS is_promoted
      FROM lineitem
      JOIN orders ON l_orderkey = o_orderkey
      JOIN customer ON o_custkey = c_custkey
      JOIN nation home ON c_nationkey = home.n_nationkey
      JOIN region ON home.n_regionkey = r_regionkey
      JOIN part ON l_partkey = p_partkey
      JOIN supplier ON l_suppkey = s_suppkey
      JOIN nation origin ON s_nationkey = origin.n_nationkey""";

  private static SalesRollup of(String name, String... dimensions) {
    String keys = String.join(", ", dimensions);
    String query =
        """
        SELECT %s, sum(price) AS revenue, sum(quantity) AS units, count(*) AS lines, sum(discount) AS discounts,
          count(*) FILTER (WHERE is_returned) AS returned_lines, count(*) FILTER (WHERE is_late) AS late_lines,
          sum(price) FILTER (WHERE is_promoted) AS promo_revenue
        FROM (%s) sales GROUP BY %s
        """
            .formatted(keys, LINES, keys);
    return new SalesRollup(name, List.of(dimensions), query);
  }

  /**
   * Returns the example's view with these rollups, for tables whose names start with the prefix.
   */
  static String view(List<SalesRollup> rollups, String tablePrefix) throws IOException {
    return Files.readString(Path.of("examples/tpch/views/sales.yaml"))
            .replace("source: tpch.", "source: " + tablePrefix)
        + "materialization:\n  materialized_views:\n"
        + rollups.stream().map(SalesRollup::declaration).collect(joining());
  }

  private String declaration() {
    return "    - {name: %s, type: aggregated, dimensions: %s, measures: %s}\n"
        .formatted(name, dimensions, Metric.ofSales().stream().map(Metric::id).toList());
  }

  String handBuiltTable() {
    return "by_hand_" + name;
  }

  String buildByHand() {
    return "CREATE TABLE " + handBuiltTable() + " AS " + query;
  }
}
