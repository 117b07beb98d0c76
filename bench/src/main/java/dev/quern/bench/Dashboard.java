package dev.quern.bench;

import static com.google.common.base.Preconditions.checkState;
import static dev.quern.bench.Metric.AVG_DISCOUNT;
import static dev.quern.bench.Metric.BOOKED;
import static dev.quern.bench.Metric.BOOK_TO_BILL;
import static dev.quern.bench.Metric.GROWTH_FACTOR;
import static dev.quern.bench.Metric.LATE_LINES;
import static dev.quern.bench.Metric.LATE_RATE;
import static dev.quern.bench.Metric.LINES;
import static dev.quern.bench.Metric.PROMO_REVENUE;
import static dev.quern.bench.Metric.PROMO_SHARE;
import static dev.quern.bench.Metric.RETURN_RATE;
import static dev.quern.bench.Metric.REVENUE;
import static dev.quern.bench.Metric.REVENUE_LAST_YEAR;
import static dev.quern.bench.Metric.UNITS;
import static dev.quern.bench.Metric.UNIT_PRICE;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Generates seeded streams of queries on the sales view, in which none comes twice. */
final class Dashboard {
  static final int TILES = 12;

  /** A prime, so that its multiples visit every setting of the controls before any comes again. */
  private static final long STRIDE = 1_000_000_007L;

  private static final List<Filter> MONTHS = months();
  private static final List<Filter> YEARS = years();
  private static final List<Filter> REGIONS =
      lists("region", 5, "AFRICA,AMERICA,ASIA,EUROPE,MIDDLE EAST");
  private static final List<Filter> SEGMENTS =
      lists("segment", 5, "AUTOMOBILE,BUILDING,FURNITURE,HOUSEHOLD,MACHINERY");
  private static final List<Filter> MODES =
      lists("ship_mode", 4, "AIR,FOB,MAIL,RAIL,REG AIR,SHIP,TRUCK");
  private static final List<Filter> SUPPLIERS =
      lists(
          "supplier_nation", 5, "BRAZIL,CANADA,CHINA,EGYPT,FRANCE,GERMANY,INDIA,JAPAN,KENYA,PERU");

  private static final List<Chart> CHARTS =
      List.of(
          chart(SalesRollup.MARKET, List.of(), 0, REVENUE, UNITS, LINES, AVG_DISCOUNT)
              .by(MONTHS, REGIONS, SEGMENTS),
          chart(SalesRollup.MARKET, List.of("ship_month"), 0, REVENUE)
              .by(MONTHS, REGIONS, SEGMENTS),
          chart(SalesRollup.MARKET, List.of("segment"), 0, UNIT_PRICE, AVG_DISCOUNT)
              .by(MONTHS, REGIONS),
          chart(SalesRollup.MARKET, List.of("ship_year", "region"), 0, REVENUE, PROMO_SHARE)
              .by(MONTHS, SEGMENTS),
          chart(SalesRollup.NATIONS, List.of("nation"), 0, REVENUE, LINES)
              .by(MONTHS, REGIONS, SEGMENTS),
          chart(SalesRollup.NATIONS, List.of("nation", "segment"), 20, REVENUE, RETURN_RATE)
              .by(MONTHS, REGIONS),
          chart(SalesRollup.BRANDS, List.of("brand"), 10, REVENUE, UNITS).by(MONTHS, REGIONS),
          chart(SalesRollup.BRANDS, List.of("brand"), 0, PROMO_REVENUE, PROMO_SHARE)
              .by(MONTHS, REGIONS),
          chart(SalesRollup.SHIPPING, List.of("ship_mode", "priority"), 0, LATE_RATE)
              .by(MONTHS, REGIONS),
          chart(SalesRollup.SHIPPING, List.of("ship_month"), 0, LATE_LINES, LATE_RATE)
              .by(MONTHS, REGIONS, MODES),
          chart(SalesRollup.TRADE, List.of("supplier_nation"), 0, RETURN_RATE, LINES)
              .by(YEARS, REGIONS, SUPPLIERS),
          chart(SalesRollup.TRADE, List.of("ship_year"), 0, REVENUE, UNIT_PRICE)
              .by(YEARS, REGIONS, SUPPLIERS));

  private final Random random;
  private final long firstSetting;
  private final Set<List<Object>> shapes = new HashSet<>();
  private long asked;
  private long askedOfBusiness;

  Dashboard(long seed) {
    random = new Random(seed);
    firstSetting = random.nextInt(Integer.MAX_VALUE);
    CHARTS.forEach(chart -> shapes.add(chart.shape()));
  }

  /** Returns the queries of one load of the dashboard. */
  List<TileQuery> load() {
    return Stream.generate(this::next).limit(TILES).toList();
  }

  /** Returns the next tile's query, going round the dashboard. */
  TileQuery next() {
    long load = asked / TILES;
    Chart chart = CHARTS.get((int) (asked++ % TILES));
    checkState(
        load < chart.settings().size(),
        "A tile has run out of new filter values; ask for a shorter run");
    return chart.ask(firstSetting + load * STRIDE);
  }

  /** Returns the next query of a tile that sets two fact tables side by side. */
  TileQuery twoFacts() {
    return ofBusiness(BusinessView.TWO_FACTS, "segment", REVENUE, BOOKED, BOOK_TO_BILL);
  }

  /** Returns the next query of a tile that compares each month with the same one of last year. */
  TileQuery yearOnYear() {
    return ofBusiness(
        BusinessView.TWO_YEARS, "ship_month", REVENUE, REVENUE_LAST_YEAR, GROWTH_FACTOR);
  }

  private TileQuery ofBusiness(SalesRollup rollup, String group, Metric... metrics) {
    return chart(rollup, List.of(group), 0, metrics)
        .by(MONTHS, REGIONS, SEGMENTS)
        .ask(firstSetting + askedOfBusiness++ * STRIDE)
        .on(BusinessView.NAME);
  }

  /** Returns a query that no declared rollup can answer. */
  TileQuery miss() {
    return chart(SalesRollup.UNDECLARED, List.of("segment", "ship_mode"), 0, REVENUE, LATE_RATE)
        .by(MONTHS, REGIONS)
        .ask(random.nextInt(Integer.MAX_VALUE));
  }

  /** Returns a query that a rollup can answer, with a new mix of groups, metrics and filters. */
  TileQuery newShape() {
    for (int tries = 0; tries < 1000; tries++) {
      Chart like = CHARTS.get(random.nextInt(TILES));
      List<String> groups = some(like.rollup().dimensions(), random.nextInt(3));
      List<Metric> metrics = some(Metric.ofSales(), 1 + random.nextInt(5));
      Chart chart = new Chart(like.rollup(), groups, metrics, 0, like.controls());
      if (shapes.add(chart.shape())) {
        return chart.ask(random.nextInt(Integer.MAX_VALUE));
      }
    }
    throw new IllegalStateException("There are few new shapes left; ask for a shorter run");
  }

  private <T> List<T> some(List<T> all, int count) {
    return random.ints(0, all.size()).distinct().limit(count).mapToObj(all::get).toList();
  }

  private record Chart(
      SalesRollup rollup,
      List<String> groups,
      List<Metric> metrics,
      int top,
      List<List<Filter>> controls) {
    @SafeVarargs
    final Chart by(List<Filter>... choices) {
      return new Chart(rollup, groups, metrics, top, List.of(choices));
    }

    List<List<Filter>> settings() {
      return Lists.cartesianProduct(controls);
    }

    TileQuery ask(long setting) {
      List<List<Filter>> all = settings();
      List<Filter> filters = List.copyOf(all.get(Math.floorMod(setting, all.size())));
      return new TileQuery("sales", rollup, groups, metrics, filters, top);
    }

    List<Object> shape() {
      List<Filter> kinds = controls.stream().map(choices -> choices.get(0)).toList();
      return List.of(Set.copyOf(groups), Set.copyOf(metrics), kinds);
    }
  }

  private static Chart chart(SalesRollup rollup, List<String> groups, int top, Metric... metrics) {
    return new Chart(rollup, groups, List.of(metrics), top, List.of());
  }

  /** Returns every range of three months or more. */
  private static List<Filter> months() {
    LocalDate end = LocalDate.of(1999, 1, 1);
    List<Filter> ranges = new ArrayList<>();
    for (LocalDate from = LocalDate.of(1992, 1, 1); from.isBefore(end); from = from.plusMonths(1)) {
      for (LocalDate until = from.plusMonths(3); !until.isAfter(end); until = until.plusMonths(1)) {
        ranges.add(new Filter.Months(from, until));
      }
    }
    return List.copyOf(ranges);
  }

  private static List<Filter> years() {
    List<Filter> ranges = new ArrayList<>();
    for (int first = 1992; first <= 1998; first++) {
      for (int last = first; last <= 1998; last++) {
        ranges.add(new Filter.Years(first, last));
      }
    }
    return List.copyOf(ranges);
  }

  /** Returns every choice of one to {@code most} of the values. */
  private static List<Filter> lists(String dimension, int most, String values) {
    return Sets.powerSet(ImmutableSet.copyOf(values.split(",", -1))).stream()
        .filter(chosen -> !chosen.isEmpty() && chosen.size() <= most)
        .<Filter>map(chosen -> new Filter.OneOf(dimension, List.copyOf(chosen)))
        .toList();
  }
}
