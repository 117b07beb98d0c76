package dev.quern.conformance;

import dev.quern.conformance.evaluator.Row;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Random tables with the traps of joins. Sales and refunds share customers and a calendar, a sale
 * has many lines, and a customer is both its buyer and its payer. Any key may be NULL or match
 * nothing.
 */
final class RandomGraph {
  /** The column that says which table a joined row starts from. */
  private static final String HOME = "home";

  final RandomCalendar calendar;

  /** The zone of the views and the queries. Unless it is UTC, the tables hold instants. */
  final ZoneId zone;

  private final Dice dice;
  private final Table towns;
  private final Table customers;
  private final Table sales;
  private final Table refunds;
  private final Table lines;

  RandomGraph(Dice dice) {
    this.dice = dice;
    calendar = new RandomCalendar(dice);
    zone = ZoneId.of(dice.of("UTC", "UTC", "America/New_York", "Asia/Kolkata"));
    towns =
        table(
            "towns",
            3,
            id -> Arrays.asList(id, orNull("north", "south"), orNull(10, 10, 700)),
            "id INTEGER",
            "region VARCHAR",
            "people INTEGER");
    customers =
        table(
            "customers",
            3 + dice.below(4),
            id ->
                Arrays.asList(
                    id, orNull(0, 1, 2, 7), orNull("gold", "plain"), orNull(0, 50, 50, 900)),
            "id INTEGER",
            "town_id INTEGER",
            "tier VARCHAR",
            "credit INTEGER");
    sales = facts("sales", 20 + dice.below(40));
    refunds = facts("refunds", dice.oneIn(10) ? 0 : 1 + dice.below(20));
    lines =
        table(
            "lines",
            dice.below(60),
            id -> Arrays.asList(id, dice.oneIn(9) ? null : dice.below(40), orNull(1, 2, 30)),
            "id INTEGER",
            "sale_id INTEGER",
            "units INTEGER");
  }

  private Table facts(String name, int count) {
    boolean zoned = !zone.getId().equals("UTC");
    return table(
        name,
        count,
        id -> {
          LocalDate day = dice.oneIn(12) ? null : calendar.day();
          LocalDateTime time =
              day == null ? null : day.atTime(dice.of(List.of(0, 5, 6, 12, 17, 23)), 0);
          return Arrays.asList(
              id,
              day,
              zoned && time != null ? time.atZone(zone) : time,
              orNull(0, 1, 2, 3, 4, 9),
              orNull(0, 1, 2, 9),
              orNull("web", "shop"),
              orNull(0, 1, 7, 20, 20, 300, 5000, -7));
        },
        "id INTEGER",
        "booked DATE",
        "placed TIMESTAMP(6)" + (zoned ? " WITH TIME ZONE" : ""),
        "buyer_id INTEGER",
        "payer_id INTEGER",
        "channel VARCHAR",
        "amount " + dice.of("INTEGER", "DECIMAL(12, 2)"));
  }

  void createTables(ScriptEngine engine) throws Exception {
    for (Table table : List.of(calendar.table(), towns, customers, sales, refunds, lines)) {
      table.createOn(engine);
    }
  }

  /** Returns the rows of four tables, each joined to all that it reaches from many to one. */
  List<Row> rows() {
    List<Row> buyers = lookUp(customers.as("buyer"), "buyer.town_id", towns.as("town"), "town.id");
    List<Row> sold = joined(sales, buyers);
    return Stream.of(
            from("buyers", buyers),
            from("sales", sold),
            from("refunds", joined(refunds, buyers)),
            from("lines", lookUp(lines.as("line"), "line.sale_id", sold, "fact.id")))
        .flatMap(List::stream)
        .toList();
  }

  static Predicate<Row> isFrom(String table) {
    return row -> table.equals(row.get(HOME));
  }

  Function<Row, List<Row>> linesOfFact() {
    List<Row> all = lines.as("line");
    return fact -> fact.join("fact.id", all, "line.sale_id");
  }

  private List<Row> joined(Table facts, List<Row> buyers) {
    List<Row> rows =
        facts.as("fact").stream()
            .map(row -> row.with(Row.TIME, onClock(row.get("fact.placed"))))
            .toList();
    rows = lookUp(rows, "fact.buyer_id", buyers, "buyer.id");
    return lookUp(rows, "fact.payer_id", customers.as("payer"), "payer.id");
  }

  private static @Nullable Object onClock(@Nullable Object time) {
    return time instanceof ZonedDateTime zoned ? zoned.toLocalDateTime() : time;
  }

  private static List<Row> lookUp(List<Row> rows, String column, List<Row> table, String key) {
    return rows.stream().map(row -> row.lookUp(column, table, key)).toList();
  }

  private static List<Row> from(String table, List<Row> rows) {
    return rows.stream().map(row -> row.with(HOME, table)).toList();
  }

  private @Nullable Object orNull(Object... choices) {
    return dice.oneIn(7) ? null : dice.of(List.of(choices));
  }

  private static Table table(
      String name, int count, IntFunction<List<@Nullable Object>> row, String... columns) {
    return new Table(name, List.of(columns), IntStream.range(0, count).mapToObj(row).toList());
  }
}
