package dev.quern.server.migration;

import static dev.quern.server.Company.ADMIN;
import static dev.quern.server.Company.sums;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Maps;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerdict;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.migration.impact.Impact;
import dev.quern.migration.querylog.LogReview;
import dev.quern.migration.querylog.StatementMatcher;
import dev.quern.rewriter.plan.Planner;
import dev.quern.server.Company;
import dev.quern.server.Company.Sale;
import dev.quern.server.boot.OpenProject;
import dev.quern.sql.SqlLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plans, comparisons and query logs, for views with several parts and measures with a scope of
 * their own.
 */
class SplitViewReviewTest {
  private Company company;

  @BeforeEach
  void open(@TempDir Path dir) {
    company = new Company(dir);
  }

  @AfterEach
  void close() {
    company.close();
  }

  @Test
  void aPlanSeesEachKeyOfAMeasureInEveryViewThatHasIt() {
    company.ask(ADMIN, "SELECT period, MEASURE(sold_before) FROM company GROUP BY 1");
    assertThat(plan("-1 year", "-2 years").changes())
        .extracting(Impact.Change::view, Impact.Change::column, change -> change.use().queries())
        .containsExactly(tuple("company", "sold_before", 1L), tuple("orders", "sold_before", 0L));
    assertThat(changed("per: customer", "per: source")).containsExactly("credit");
    assertThat(changed("spine: day, ", "")).containsExactly("sold_always");
    assertThat(changed("fill: 0", "fill: 1")).containsExactly("sold_always");
    assertThat(changed("outer_aggregate: max", "outer_aggregate: min"))
        .containsExactly("best_month");
    assertThat(changed("include: [month]", "include: [day]")).containsExactly("best_month");
    assertThat(changed("source.day = cal.day", "source.day + 1 = cal.day"))
        .containsExactly("period");
    assertThat(changed("expr: source.channel", "expr: upper(source.channel)"))
        .containsExactly("channel");
    assertThat(changed("-1 year", "-12 months")).isEmpty();
    assertThat(changed("[refunds, orders]", "[orders, refunds]")).isEmpty();
  }

  @Test
  void aPlanSeesChangesToTheParts() {
    company.ask(ADMIN, "SELECT MEASURE(kept) FROM company");
    assertThat(
            plan(Company.REFUNDS, Company.REFUNDS + "access: {row_filter: amount > 1}\n").changes())
        .extracting(Impact.Change::view, Impact.Change::detail, change -> change.use().queries())
        .containsExactly(
            tuple("company", "in its part refunds, it gains a row filter", 1L),
            tuple("refunds", "it gains a row filter", 1L));
    Impact without = plan(Company.COMBINED, "combine: [orders]\n");
    assertThat(without.changes())
        .extracting(Impact.Change::detail)
        .contains("it loses the part refunds, and the groups that only this had");
    assertThat(without.broken()).extracting(broken -> broken.use().queries()).containsExactly(1L);
  }

  @Test
  void aTableIsComparedByItsDimensions() {
    Map<String, String> sold = sums(company.orders.stream(), Sale::month);
    Map<String, String> before = sums(company.orders.stream(), sale -> sale.month().plusYears(1));
    String rows =
        Stream.iterate(
                LocalDate.of(2021, 1, 1),
                month -> month.getYear() < 2024,
                month -> month.plusMonths(1))
            .map(LocalDate::toString)
            .map(
                month ->
                    month
                        + ","
                        + sold.getOrDefault(month, "0")
                        + ","
                        + before.getOrDefault(month, "")
                        + "\n")
            .collect(joining("", "month,sold_always,sold_before\n", ""));
    company.write("data/gold.csv", rows);
    assertThat(compare(null).rows()).isEqualTo(new TableVerdict.Counts(36, 0, 0, 0, 0, 0));
    company.write("data/gold.csv", rows.replace("2021-06-01,0", "2021-06-01,1"));
    assertThat(
            compare(
                    "SELECT month, MEASURE(sold_always) AS sold_always, MEASURE(sold_before) AS sold_before FROM company GROUP BY 1")
                .rows())
        .isEqualTo(new TableVerdict.Counts(35, 0, 0, 0, 1, 0));

    company.define("refunds", Company.REFUNDS + "access: {roles: clerk}\n");
    assertThatThrownBy(() -> compare(null))
        .hasMessageContaining("the policies of view company keep");
  }

  @Test
  void aQueryLogIsDemandForTheParts() throws IOException {
    company.define("refunds", Company.REFUNDS + "access: {roles: clerk}\n");
    OpenProject open = company.project();
    String log =
        """
        query,calls
        "SELECT channel, MEASURE(kept) FROM company GROUP BY 1",40
        "SELECT period, MEASURE(sold_before), MEASURE(sold_always) FROM company GROUP BY 1",30
        "SELECT day, SUM(amount) FROM data_orders GROUP BY 1",20
        "SELECT channels__name, MEASURE(kept) FROM firm GROUP BY 1",10
        "SELECT MEASURE(unclear) FROM company",1
        """;
    var matcher =
        new StatementMatcher(
            open.project().lastLoaded().views(),
            open.warehouse(),
            open.config().warehouse().connector().nativeSql(),
            new Planner(SqlLimits.DEFAULT),
            ZoneOffset.UTC,
            Instant.EPOCH);
    LogReview review =
        LogReview.of(
            new ByteArrayInputStream(log.getBytes(StandardCharsets.UTF_8)),
            false,
            matcher,
            open.materializer().advisor());
    assertThat(review.matched()).isEqualTo(100);
    assertThat(review.advice().recommended())
        .extracting(Advice::view)
        .containsOnly("orders", "refunds", "firm.orders", "firm.refunds");
  }

  private TableVerdict compare(@Nullable String query) {
    var rules = new TableVerifier.Rules(0, false, 10);
    return company
        .project()
        .tableCheck()
        .run(
            new TableCheck.Request("company", "gold", query, Map.of(), List.of(), "", rules), ADMIN)
        .comparison();
  }

  private List<String> changed(String old, String edit) {
    return plan(old, edit).changes().stream()
        .filter(change -> change.view().equals("company"))
        .map(Impact.Change::column)
        .toList();
  }

  private Impact plan(String old, String edit) {
    Map<String, String> files = Company.DEFINITIONS;
    assertThat(files.values()).anyMatch(text -> text.contains(old));
    Impact impact =
        company
            .project()
            .impactCheck()
            .run(Maps.transformValues(files, text -> text.replace(old, edit)), Map.of(), null, 30);
    assertThat(impact.faults()).isEmpty();
    return impact;
  }
}
