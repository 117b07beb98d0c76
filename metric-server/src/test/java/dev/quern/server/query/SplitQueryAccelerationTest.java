package dev.quern.server.query;

import static dev.quern.server.Company.ADMIN;
import static dev.quern.server.Company.cells;
import static dev.quern.server.Company.sums;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.model.access.Identity;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.Company;
import dev.quern.server.Company.Sale;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries that are split into several aggregations get rollups and keep them, as plain ones do. */
@Timeout(120)
class SplitQueryAccelerationTest {
  private static final String ONLY_WEB =
      "access: {row_filter: \"is_member('boss') OR channel = 'web'\"}\n";
  private static final Identity CLERK = new Identity("clerk", Set.of(), Map.of());

  /** Works out an answer from the orders and refunds that a viewer may see. */
  private interface Expected {
    Map<String, String> of(Company company, List<Sale> orders, List<Sale> refunds);
  }

  private record Question(String view, String group, String measure, Expected expected) {
    @Override
    public String toString() {
      return "SELECT %s, MEASURE(%s) FROM %s GROUP BY 1".formatted(group, measure, view);
    }
  }

  @TempDir Path dir;

  static List<Question> questions() {
    return List.of(
        new Question(
            "firm", "channels__name", "kept", (company, orders, refunds) -> kept(orders, refunds)),
        new Question(
            "firm",
            "calendar__period",
            "sold",
            (company, orders, refunds) ->
                sums(orders.stream(), sale -> company.period(sale.day()))),
        new Question(
            "firm",
            "CAST(date_trunc('month', orders__day) AS DATE)",
            "sold",
            (company, orders, refunds) -> sums(orders.stream(), Sale::month)),
        new Question(
            "company", "channel", "kept", (company, orders, refunds) -> kept(orders, refunds)),
        new Question(
            "orders",
            "month",
            "sold_before",
            (company, orders, refunds) -> sums(orders.stream(), sale -> sale.month().plusYears(1))),
        new Question(
            "orders",
            "period",
            "sold_before",
            (company, orders, refunds) -> byPeriodAYearLater(company, orders)),
        new Question(
            "company",
            "period",
            "sold_before",
            (company, orders, refunds) -> byPeriodAYearLater(company, orders)),
        new Question(
            "orders",
            "month",
            "sold_always",
            (company, orders, refunds) -> everyPeriod(orders, day -> day.withDayOfMonth(1))),
        new Question(
            "orders",
            "period",
            "sold_always",
            (company, orders, refunds) -> everyPeriod(orders, company::period)),
        new Question(
            "orders",
            "channel",
            "best_month",
            (company, orders, refunds) -> byChannel(orders, SplitQueryAccelerationTest::bestMonth)),
        new Question(
            "orders",
            "channel",
            "credit",
            (company, orders, refunds) ->
                byChannel(
                    orders, sales -> sales.stream().mapToLong(Sale::credit).distinct().sum())));
  }

  @ParameterizedTest
  @MethodSource("questions")
  void theAdvisorsRollupsServeItThroughEveryChange(Question question) {
    try (var company = new Company(dir)) {
      company.define("orders", Company.ORDERS + ONLY_WEB);
      company.define("refunds", Company.REFUNDS + ONLY_WEB);
      company.configure("models:\n  firm:\n    " + ONLY_WEB.replace("channel", "channels__name"));
      assertRight(company, question, Route.Kind.BASE);
      assertRight(company, question, Route.Kind.BASE);
      assertThat(company.project().materializer().advisor().advise().created()).isNotEmpty();
      assertRight(company, question, Route.Kind.EXACT, Route.Kind.ROLLUP);

      company.append(50);
      assertRight(company, question, Route.Kind.HYBRID);
      assertThat(refresh(company, question))
          .isNotEmpty()
          .allSatisfy(
              run -> {
                assertThat(run.strategy()).as(run.reason()).isEqualTo(RefreshStrategy.DELTA);
                assertThat(run.sourceRowsRead()).isLessThanOrEqualTo(50);
              });
      assertRight(company, question, Route.Kind.EXACT, Route.Kind.ROLLUP);

      company.startFiscalYearEarlier(2);
      assertRight(company, question, Route.Kind.values());
      assertThat(refresh(company, question))
          .extracting(RefreshRun::strategy)
          .doesNotContain(RefreshStrategy.FULL);
      company.restart();
      assertRight(company, question, Route.Kind.EXACT, Route.Kind.ROLLUP);
      assertThat(company.project().materializer().refresh().verify(question.view()))
          .extracting(Verdict::outcome)
          .containsOnly(Verdict.Outcome.EQUAL);
    }
  }

  @Test
  void theRowFilterOfACombinedViewIsServedByItsPartsRollups() {
    try (var company = new Company(dir)) {
      company.define("company", Company.COMBINED + ONLY_WEB);
      var total =
          new Question(
              "company",
              "'all'",
              "sold",
              (any, orders, refunds) -> sums(orders.stream(), sale -> "all"));
      assertRight(company, total, Route.Kind.BASE);
      assertRight(company, total, Route.Kind.BASE);
      company.project().materializer().advisor().advise();
      assertRight(company, total, Route.Kind.EXACT, Route.Kind.ROLLUP);
    }
  }

  @Test
  void aCountOfTheRowsOfAllPartsIsServedByTheirRollups() {
    try (var company = new Company(dir)) {
      String sql = "SELECT channel, COUNT(*) FROM company GROUP BY 1";
      IntStream.range(0, 3).forEach(round -> company.ask(ADMIN, sql));
      company.project().materializer().advisor().advise();
      Answer answer = company.ask(ADMIN, sql);
      assertThat(answer.header().routes())
          .extracting(served -> served.route().kind())
          .containsExactly(Route.Kind.EXACT, Route.Kind.EXACT);
      assertThat(cells(answer))
          .isEqualTo(
              sums(
                  Stream.concat(company.orders.stream(), company.refunds.stream())
                      .map(sale -> new Sale(sale.day(), 0, sale.channel(), 1)),
                  Sale::channel));
    }
  }

  @Test
  void aMaskHoldsOnRollupsOfShiftedAndCombinedMeasures() {
    try (var company = new Company(dir)) {
      company.define(
          "orders",
          Company.ORDERS.replace(
              "expr: customer.region",
              "expr: \"CASE WHEN is_member('boss') THEN customer.region ELSE 'hidden' END\""));
      String sql = "SELECT region, MEASURE(sold_before) FROM company GROUP BY 1";
      for (int round = 0; round < 4; round++) {
        assertThat(cells(company.ask(ADMIN, sql)))
            .isEqualTo(sums(company.orders.stream(), Sale::region));
        assertThat(cells(company.ask(CLERK, sql)))
            .isEqualTo(sums(company.orders.stream(), sale -> "hidden"));
        company.project().materializer().advisor().advise();
      }
      assertThat(kinds(company.ask(CLERK, sql))).isSubsetOf(Route.Kind.EXACT, Route.Kind.ROLLUP);
    }
  }

  @ParameterizedTest
  @MethodSource("questions")
  void theRecommendedDeclarationsServeIt(Question question) {
    try (var company = new Company(dir)) {
      company.write("quern.yaml", Company.SETTINGS + "advisor: {mode: recommend}\n");
      company.restart();
      for (int round = 0; round < 3; round++) {
        company.ask(ADMIN, question.toString());
      }
      Map<String, String> files = new HashMap<>(Company.DEFINITIONS);
      files.put("quern.yaml", Company.SETTINGS);
      for (Advice advice : company.project().materializer().advisor().advise().recommended()) {
        assertThat(advice.measures()).doesNotContain("unclear");
        String file =
            advice.view().startsWith("firm.") ? "quern.yaml" : "views/" + advice.view() + ".yaml";
        files.put(file, pasted(files.get(file), advice.yaml()));
      }
      files.forEach(company::write);
      company.project().project().requireViews();
      assertThat(company.project().project().inspect().faults()).isEmpty();
      refresh(company, question);

      Answer answer = company.ask(ADMIN, question.toString());
      assertThat(kinds(answer)).isSubsetOf(Route.Kind.EXACT, Route.Kind.ROLLUP);

      assertThat(cells(answer))
          .isEqualTo(question.expected().of(company, company.orders, company.refunds));
    }
  }

  @Test
  void aRejectionSaysHowToStoreAShiftedCalendar() {
    try (var company = new Company(dir)) {
      company.define(
          "orders",
          Company.ORDERS
              + "materialization: {materialized_views: [{name: m, dimensions: [period], measures: [sold]}]}\n");
      Answer answer =
          company.ask(ADMIN, "SELECT period, MEASURE(sold_before) FROM orders GROUP BY 1");
      assertThat(answer.header().routes().get(0).route().rejected())
          .extracting(Rejection::message)
          .containsExactly(
              "It does not store 'period' at the shifted date; it needs that among its dimensions, and the shifted measure among its measures");
      assertThat(company.project().materializer().statuses().all().get(0).measures())
          .containsExactly("sold", "sold_before", "sold_always");
    }
  }

  /** Puts each list of the advice at the head of the view's list of that key. */
  private static String pasted(String view, String advice) {
    String text = view;
    for (String block : Splitter.onPattern("(?m)^(?=\\w)").omitEmptyStrings().split(advice)) {
      int firstEntry = block.indexOf(" - ");
      String head = block.substring(0, block.lastIndexOf('\n', firstEntry) + 1);
      int at = text.indexOf("\n" + head);
      if (at < 0) {
        text += block;
      } else {
        text = text.substring(0, at + 1) + block + text.substring(at + 1 + head.length());
      }
    }
    return text;
  }

  private static void assertRight(Company company, Question question, Route.Kind... routes) {
    Answer all = company.ask(ADMIN, question.toString());
    assertThat(cells(all))
        .isEqualTo(question.expected().of(company, company.orders, company.refunds));
    assertThat(kinds(all)).isNotEmpty().isSubsetOf(routes);
    Answer web = company.ask(CLERK, question.toString());
    assertThat(cells(web))
        .isEqualTo(question.expected().of(company, ofWeb(company.orders), ofWeb(company.refunds)));
    assertThat(kinds(web)).isNotEmpty().isSubsetOf(routes);
  }

  /**
   * Leaves out a spine's calendar, since the advisor builds no rollup that is as large as its
   * source.
   */
  private static List<Route.Kind> kinds(Answer answer) {
    return answer.header().routes().stream()
        .map(ServedRoute::route)
        .filter(route -> !route.query().view().name().equals("orders.cal"))
        .map(Route::kind)
        .toList();
  }

  private static List<RefreshRun> refresh(Company company, Question question) {
    List<RefreshRun> runs =
        company
            .project()
            .materializer()
            .refresh()
            .refresh(question.view(), RefreshRequest.INCREMENTAL);
    assertThat(runs).extracting(RefreshRun::failure).containsOnlyNulls();
    return runs;
  }

  private static List<Sale> ofWeb(List<Sale> sales) {
    return sales.stream().filter(sale -> sale.channel().equals("web")).toList();
  }

  /** Only the web has both orders and refunds. */
  private static Map<String, String> kept(List<Sale> orders, List<Sale> refunds) {
    Map<String, String> kept = new HashMap<>();
    Stream.concat(orders.stream(), refunds.stream())
        .forEach(sale -> kept.put(sale.channel(), "null"));
    kept.put("web", String.valueOf(total(ofWeb(orders)) - total(ofWeb(refunds))));
    return kept;
  }

  private static Map<String, String> byPeriodAYearLater(Company company, List<Sale> orders) {
    return sums(orders.stream(), sale -> company.period(sale.day().plusYears(1)));
  }

  private static Map<String, String> everyPeriod(
      List<Sale> orders, Function<LocalDate, Object> period) {
    Map<String, String> all =
        new HashMap<>(sums(orders.stream(), sale -> period.apply(sale.day())));
    List<LocalDate> days = orders.stream().map(Sale::day).toList();
    Collections.min(days)
        .datesUntil(Collections.max(days))
        .forEach(day -> all.putIfAbsent(period.apply(day).toString(), "0"));
    assertThat(all).containsValue("0");
    return all;
  }

  private static Map<String, String> byChannel(
      List<Sale> orders, Function<List<Sale>, Long> value) {
    return Maps.transformValues(
        orders.stream().collect(groupingBy(Sale::channel)), sales -> value.apply(sales).toString());
  }

  private static long bestMonth(List<Sale> sales) {
    return sales.stream().collect(groupingBy(Sale::month)).values().stream()
        .mapToLong(SplitQueryAccelerationTest::total)
        .max()
        .orElseThrow();
  }

  private static long total(List<Sale> sales) {
    return sales.stream().mapToLong(Sale::amount).sum();
  }
}
