package dev.quern.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.quern.model.access.Identity;
import dev.quern.model.access.Requester;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.query.Answer;
import dev.quern.server.query.QueryRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A project with two fact tables and a calendar, whose rows a test can add up for itself. */
public final class Company implements AutoCloseable {
  public static final Identity ADMIN =
      new Identity("admin", Set.of(Identity.ADMIN, "boss"), Map.of());
  public static final String ORDERS =
      """
      version: 1.1
      source: data_orders
      joins:
        - {name: cal, source: calendar, on: source.day = cal.day}
        - {name: customer, source: customers, on: source.customer_id = customer.id}
      dimensions:
        - {name: day, expr: source.day}
        - {name: month, expr: "CAST(date_trunc('month', source.day) AS DATE)"}
        - {name: period, expr: cal.period}
        - {name: channel, expr: source.channel, comment: Where it was sold}
        - {name: region, expr: customer.region}
      measures:
        - {name: sold, expr: SUM(amount)}
        - {name: sold_before, expr: MEASURE(sold), shift: {dimension: day, by: -1 year}}
        - {name: sold_always, expr: MEASURE(sold), spine: day, fill: 0}
        - {name: best_month, expr: MEASURE(sold), partition: {include: [month], outer_aggregate: max}}
        - {name: credit, expr: SUM(customer.credit), per: customer}
        - {name: unclear, expr: SUM(customer.credit)}
      """;
  public static final String REFUNDS =
      """
      version: 1.1
      source: data_refunds
      dimensions:
        - {name: day, expr: day}
        - {name: channel, expr: channel, comment: Where it came back}
      measures:
        - {name: refunded, expr: SUM(amount)}
      """;
  public static final String COMBINED =
      """
      version: 1.1
      combine: [refunds, orders]
      measures:
        - {name: kept, expr: MEASURE(sold) - MEASURE(refunded)}
      """;
  public static final String MODEL =
      """
      name: firm
      datasets:
        - name: orders
          source: data_orders
          fields: [{name: day, expression: {sql: day}}]
          metrics: [{name: sold, expression: {sql: SUM(amount)}}]
        - name: refunds
          source: data_refunds
          metrics: [{name: refunded, expression: {sql: SUM(amount)}}]
        - name: channels
          source: channels
          fields: [{name: name, expression: {sql: name}}]
        - name: calendar
          source: calendar
          fields: [{name: period, expression: {sql: period}}]
      relationships:
        - {name: sold_by, from: orders, to: channels, from_columns: [channel], to_columns: [name]}
        - {name: sold_on, from: orders, to: calendar, from_columns: [day], to_columns: [day]}
        - {name: sent_by, from: refunds, to: channels, from_columns: [channel], to_columns: [name]}
      metrics:
        - {name: kept, expression: {sql: orders.sold - refunds.refunded}}
      """;
  public static final Map<String, String> DEFINITIONS =
      Map.of(
          "views/orders.yaml",
          ORDERS,
          "views/refunds.yaml",
          REFUNDS,
          "views/company.yaml",
          COMBINED,
          "models/firm.yaml",
          MODEL);
  public static final String SETTINGS = "refresh: manual\nmax_staleness: 0s\n";

  private static final LocalDate FIRST_DAY = LocalDate.of(2021, 1, 1);
  private static final int ROWS = 30_000;

  /** An order or a refund. */
  public record Sale(LocalDate day, int customer, String channel, long amount) {
    public LocalDate month() {
      return day.withDayOfMonth(1);
    }

    public String region() {
      return customer % 3 == 0 ? "north" : "south";
    }

    public long credit() {
      return 100L * (customer + 1);
    }
  }

  public final List<Sale> orders = new ArrayList<>();
  public final List<Sale> refunds = new ArrayList<>();
  private final Shop files;
  private int fiscalLead;
  private OpenProject open;

  public Company(Path dir) {
    this(dir, DEFINITIONS);
  }

  public Company(Path dir, Map<String, String> definitions) {
    files = new Shop(dir);
    write("quern.yaml", SETTINGS);
    definitions.forEach(this::write);
    write("data/channels.csv", "name\nweb\nshop\npost\n");
    write(
        "data/customers.csv",
        IntStream.range(0, 7)
            .mapToObj(id -> new Sale(FIRST_DAY, id, "", 0))
            .map(it -> it.customer() + "," + it.region() + "," + it.credit() + "\n")
            .collect(joining("", "id,region,credit\n", "")));
    startFiscalYearEarlier(5);
    append(ROWS);
    open = open();
  }

  private OpenProject open() {
    return new OpenProject(
        files.dir(), new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());
  }

  public void restart() {
    open.close();
    open = open();
  }

  public OpenProject project() {
    return open;
  }

  public void write(String file, String text) {
    files.write(file, text);
  }

  /** Writes a view's file, and waits until it is served. */
  public void define(String view, String text) {
    write("views/" + view + ".yaml", text);
    open.project().requireViews();
  }

  /**
   * Writes the calendar, whose periods are the quarters of a year that starts so many months early.
   */
  public void startFiscalYearEarlier(int months) {
    fiscalLead = months;
    write(
        "data/calendar.csv",
        FIRST_DAY
            .datesUntil(FIRST_DAY.plusYears(4))
            .map(day -> day + "," + period(day) + "\n")
            .collect(joining("", "day,period\n", "")));
  }

  /** Adds to the project's settings, and waits until what they say of the model is served. */
  public void configure(String settings) {
    write("quern.yaml", SETTINGS + settings);
    open.project().requireViews();
  }

  public String period(LocalDate day) {
    LocalDate fiscal = day.plusMonths(fiscalLead);
    return fiscal.getYear() + "Q" + fiscal.get(IsoFields.QUARTER_OF_YEAR);
  }

  /**
   * Adds a file to each fact table. The days span two years, but for the May, June and July of the
   * first.
   */
  public void append(int rows) {
    append("data_orders", orders, rows, List.of("web", "shop"));
    append("data_refunds", refunds, rows, List.of("web", "post"));
  }

  private void append(String table, List<Sale> sales, int rows, List<String> channels) {
    var random = new Random(table.hashCode() + sales.size());
    var csv = new StringBuilder("day,customer_id,channel,amount\n");
    for (int i = 0; i < rows; i++) {
      int day = random.nextInt(638);
      var sale =
          new Sale(
              FIRST_DAY.plusDays(day < 120 ? day : day + 92),
              random.nextInt(7),
              channels.get(random.nextInt(2)),
              random.nextInt(90));
      sales.add(sale);
      csv.append(
          "%s,%d,%s,%d\n".formatted(sale.day(), sale.customer(), sale.channel(), sale.amount()));
    }
    write("data/" + table + "/" + sales.size() + ".csv", csv.toString());
  }

  public static QueryRequest request(Identity user, String sql) {
    return QueryRequest.of(
        sql,
        List.of(),
        new QueryRequest.Settings(ZoneOffset.UTC, true, true),
        Requester.of(user),
        null);
  }

  public Answer ask(Identity user, String sql) {
    return open.queries().answer(request(user, sql));
  }

  /** Returns an answer of two columns as text, by the first. */
  public static Map<String, String> cells(Answer answer) {
    return answer.rows().stream()
        .collect(toMap(row -> String.valueOf(row[0]), row -> String.valueOf(row[1])));
  }

  /** Adds up amounts, in the form of {@link #cells}. */
  public static Map<String, String> sums(Stream<Sale> sales, Function<Sale, Object> group) {
    return sales.collect(
        groupingBy(
            sale -> group.apply(sale).toString(),
            Collectors.collectingAndThen(Collectors.summingLong(Sale::amount), String::valueOf)));
  }

  @Override
  public void close() {
    open.close();
  }
}
