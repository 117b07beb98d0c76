package dev.quern.bench;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/**
 * A measure of the sales view or of the {@link BusinessView}, with its SQL over a hand-built {@link
 * SalesRollup}.
 */
enum Metric {
  REVENUE("sum(revenue)"),
  UNITS("sum(units)"),
  LINES("coalesce(sum(lines), 0)"),
  RETURNED_LINES("coalesce(sum(returned_lines), 0)"),
  LATE_LINES("coalesce(sum(late_lines), 0)"),
  PROMO_REVENUE("sum(promo_revenue)"),
  AVG_DISCOUNT(ratio("discounts", "lines")),
  UNIT_PRICE(ratio("revenue", "units")),
  RETURN_RATE(ratio("returned_lines", "lines")),
  LATE_RATE(ratio("late_lines", "lines")),
  PROMO_SHARE(ratio("promo_revenue", "revenue")),
  BOOKED("sum(booked)"),
  BOOK_TO_BILL(ratio("booked", "revenue")),
  REVENUE_LAST_YEAR("sum(revenue_last_year)"),
  GROWTH_FACTOR(ratio("revenue", "revenue_last_year"));

  private final String byHand;

  Metric(String byHand) {
    this.byHand = byHand;
  }

  static List<Metric> ofSales() {
    return List.copyOf(EnumSet.range(REVENUE, PROMO_SHARE));
  }

  private static String ratio(String part, String whole) {
    return "CAST(sum(%s) AS double precision) / CAST(sum(%s) AS double precision)"
        .formatted(part, whole);
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  String byHand() {
    return byHand;
  }
}
