package dev.quern.server.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.MaterializerServices;
import dev.quern.materializer.advisor.LogAdvice;
import dev.quern.materializer.advisor.LogAdvice.Served;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.migration.querylog.LogReview;
import dev.quern.migration.querylog.StatementMatcher;
import dev.quern.migration.querylog.UnmatchedStatements;
import dev.quern.rewriter.plan.Planner;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.sql.SqlLimits;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogReviewTest {
  private static final String VIEW =
      """
      source: orders
      filter: amount > 0
      joins: [{name: sold_by, source: channels, on: source.channel = sold_by.code}]
      dimensions:
        - {name: day, expr: day}
        - {name: month, expr: "DATE_TRUNC('MONTH', day)"}
        - {name: year, expr: YEAR(source.day)}
        - {name: channel, expr: channel}
        - {name: team, expr: sold_by.team, roles: [hr]}
      measures:
        - {name: net, expr: SUM(amount * (1 - 0.25 * id))}
        - {name: large, expr: "SUM(CASE WHEN amount > 15 THEN 1 ELSE 0 END)"}
        - {name: total, expr: SUM(amount)}
      materialization:
        materialized_views: [{name: by_channel, dimensions: [channel], measures: [total]}]
      """;

  @TempDir Path dir;
  private OpenProject open;

  @BeforeEach
  void openShop() {
    Shop shop = Shop.in(dir);
    shop.write("quern.yaml", "refresh: manual\nadvisor: {budget: 10MB}\n");
    shop.write("views/shop.yaml", VIEW);
    shop.write("data/channels.csv", "code,team\nweb,north\n");
    shop.write(
        "data/orders/more.csv",
        IntStream.range(5, 500)
            .mapToObj(id -> id + ",2024-03-01,web,1.50\n")
            .collect(joining("", Shop.HEADER, "")));
    open =
        new OpenProject(dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());

    open.project().requireViews();
  }

  @AfterEach
  void close() {
    open.close();
  }

  @Test
  void findsOneShapeInEachSpelling() throws IOException {
    LogReview review =
        review(
            false,
            """
        SELECT team, month, MEASURE(net), MEASURE(large) FROM shop GROUP BY ALL;
        SELECT month, MEASURE(net), MEASURE(large) FROM shop WHERE team IN ($1, $2) GROUP BY 1 LIMIT $3;
        SELECT c.team, date_trunc('month', o.day), sum(o.amount * (1 - 0.25 * o.id)), sum(CASE WHEN amount > 15 THEN 1 ELSE 0 END)
        FROM orders o, lake.channels c WHERE c.code = o.channel AND amount > 0 GROUP BY 1, 2;
        SELECT date_trunc($1, day), round(sum(amount * ($2 - $3 * id)), $4), sum(CASE WHEN amount > $5 THEN $6 ELSE $7 END), count($8)
        FROM orders LEFT JOIN channels ON channel = code WHERE amount > $9 AND team = ANY($10)
        GROUP BY date_trunc($11, day) HAVING count(*) > $12 LIMIT $13;
        """);

    assertThat(review.unmatched()).isEmpty();
    assertThat(review.advice().shapes())
        .singleElement()
        .satisfies(
            shape -> {
              assertThat(shape.dimensions()).containsExactlyInAnyOrder("team", "month");
              assertThat(shape.measures()).containsExactly("net", "large");
            });
  }

  @Test
  void anUnknownDateNeedsEveryDay() throws IOException {
    LogReview review =
        review(
            false,
            """
        SELECT MEASURE(total) FROM shop WHERE day >= $1 AND day < $2;
        SELECT date_trunc($1, day), MEASURE(total) FROM shop GROUP BY date_trunc($2, day);
        SELECT sum(amount) FROM orders WHERE amount > $1 AND day BETWEEN $2 AND $3;
        SELECT sum(amount) FROM orders WHERE amount > $1 AND day >= date $2 - interval $3 day;
        SELECT sum(amount) FROM orders WHERE amount > ? AND day > current_date - ?;
        SELECT sum(CASE WHEN day > $1 THEN $2 ELSE $3 END) FROM orders WHERE amount > $4;
        SELECT extract($1 FROM day), sum(amount) FROM orders WHERE amount > $2 GROUP BY 1;
        """);

    assertThat(review.unmatched()).isEmpty();
    assertThat(review.advice().shapes())
        .extracting(Served::dimensions)
        .containsOnly(List.of("day"), List.of("year"));
  }

  @Test
  void saysWhyAStatementMatchesNoView() throws IOException {
    LogReview review =
        review(
            false,
            """
        SELECT sum(amount) FROM orders;
        SELECT id, sum(amount) FROM orders WHERE amount > 0 GROUP BY 1;
        SELECT max(amount) FROM orders WHERE amount > 0;
        SELECT count(*) FROM orders JOIN channels ON channel = team;
        SELECT count(*) FROM parts;
        SELECT MEASURE(tottal) FROM shop;
        /* quern purpose='query',view='shop',user='' */ SELECT count(*) FROM orders WHERE amount > 0;
        """);

    assertThat(review.matched()).isZero();
    assertThat(review.queries()).isEqualTo(7);
    assertThat(
            review.unmatched().stream().map(UnmatchedStatements.Reason::why).collect(joining("\n")))
        .contains(
            "has a filter",
            "no dimension for id",
            "no measure for MAX(amount)",
            "does not join channels",
            "reads no view",
            "tottal",
            "Quern itself");
  }

  @Test
  void changesOnlyTheDemandAndOnlyOnceAndOnlyWhenSeeding() throws IOException {
    MaterializerServices materializer = open.materializer();
    materializer.refresh().refresh("shop", RefreshRequest.AUTO);
    String log =
        """
        query,calls,total_exec_time
        "SELECT channel, MEASURE(total) FROM shop GROUP BY 1",90,100
        "SELECT month, MEASURE(net) FROM shop GROUP BY 1",40,2000
        "SELECT team, MEASURE(net) FROM shop GROUP BY 1",1,50
        """;

    LogAdvice advice = review(false, log).advice();
    String wanted = advice.recommended().get(0).name();
    assertThat(advice.shapes())
        .extracting(Served::rollup)
        .containsExactly(wanted, "by_channel", null);
    assertThat(advice.existing()).extracting(Advice::rows).containsExactly(3L);
    assertThat(materializer.advisor().advise().created()).isEmpty();

    assertThat(review(true, log).seeded()).isEqualTo(131);
    assertThat(review(true, log).seeded()).isZero();
    assertThat(review(true, log.replace(",40,", ",45,")).seeded()).isEqualTo(5);
    assertThat(materializer.advisor().advise().created())
        .singleElement()
        .satisfies(
            built -> {
              assertThat(built.name()).isEqualTo(wanted);
              assertThat(built.forecast().queriesServed()).isEqualTo(45);
            });
    assertThat(materializer.history().latest(10)).isEmpty();
    assertThat(materializer.statuses().all()).allMatch(each -> each.hits() == 0);
  }

  private LogReview review(boolean seed, String log) throws IOException {
    var matcher =
        new StatementMatcher(
            open.project().lastLoaded().views(),
            open.warehouse(),
            open.config().warehouse().connector().nativeSql(),
            new Planner(SqlLimits.DEFAULT),
            open.config().timezone(),
            Instant.now());
    return LogReview.of(
        new ByteArrayInputStream(log.getBytes(UTF_8)),
        seed,
        matcher,
        open.materializer().advisor());
  }
}
