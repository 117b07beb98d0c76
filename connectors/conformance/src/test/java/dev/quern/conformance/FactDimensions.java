package dev.quern.conformance;

import dev.quern.conformance.evaluator.Dimension;
import dev.quern.conformance.evaluator.Row;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

/** The dimensions of a view on a fact table of a {@link RandomGraph}, in YAML and in Java. */
final class FactDimensions {
  /** The {@code %1$s} is the expression of the day. */
  static final String YAML =
      """
      joins:
        - name: buyer
          source: customers
          on: buyer.id = source.buyer_id
          joins: [{name: town, source: towns, on: town.id = buyer.town_id}]
        - {name: payer, source: customers, on: payer.id = source.payer_id}
        - {name: cal, source: calendar, on: "%1$s = cal.cal_date"}
        - {name: lines, source: lines, on: lines.sale_id = source.id, cardinality: one_to_many}
      dimensions:
        - {name: placed_at, expr: source.placed}
        - {name: day, expr: "%1$s"}
        - {name: week, expr: "CAST(DATE_TRUNC('WEEK', day) AS DATE)"}
        - {name: month, expr: "DATE_TRUNC('MONTH', day)"}
        - {name: year, expr: YEAR(day)}
        - {name: fiscal_year, expr: cal.fy}
        - {name: fiscal_period, expr: cal.fp}
        - {name: workday, expr: cal.working}
        - {name: channel, expr: source.channel}
        - {name: buyer_key, expr: source.buyer_id}
        - {name: region, expr: buyer.town.region}
        - {name: payer_tier, expr: payer.tier}
      """;

  final Dimension placedAt = Dimension.column("placed_at", Row.TIME).as(Dimension.Kind.TIME);
  final Dimension day = placedAt.derive("day", LocalDateTime.class, LocalDateTime::toLocalDate);
  final Dimension week = day.derive("week", LocalDate.class, it -> it.with(DayOfWeek.MONDAY));
  final Dimension month = day.derive("month", LocalDate.class, it -> it.withDayOfMonth(1));
  final Dimension quarter =
      month.derive(
          "date_trunc('quarter', day)",
          LocalDate.class,
          it -> it.with(it.getMonth().firstMonthOfQuarter()));
  final Dimension year = quarter.derive("year", LocalDate.class, LocalDate::getYear);
  final Dimension channel = Dimension.column("channel", "fact.channel");
  final Dimension buyer = Dimension.column("buyer_key", "fact.buyer_id");
  final Dimension region =
      new Dimension("region", Dimension.Kind.OTHER, buyer, row -> row.get("town.region"));
  final Dimension payerTier = Dimension.column("payer_tier", "payer.tier");
  final Dimension fiscalYear;
  final Dimension fiscalPeriod;
  final Dimension workday;

  /** The dimension of all the spines. */
  final Dimension spine;

  FactDimensions(Dice dice, RandomCalendar calendar) {
    spine = dice.oneIn(5) ? month : day;
    fiscalYear = calendar.column("fiscal_year", 1, day);
    fiscalPeriod = calendar.column("fiscal_period", 2, day);
    workday = calendar.column("workday", 3, day).as(Dimension.Kind.OTHER);
  }

  List<Dimension> dates() {
    return List.of(day, week, month, quarter, year, fiscalYear, fiscalPeriod, workday);
  }

  /** Returns the dates to group by. How a monthly spine meets finer groups is not defined. */
  List<Dimension> periods() {
    return dates().stream().filter(spine::determines).toList();
  }

  List<Dimension> others() {
    return List.of(channel, buyer, region, payerTier);
  }
}
