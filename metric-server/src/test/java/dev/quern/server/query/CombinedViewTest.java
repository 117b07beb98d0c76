package dev.quern.server.query;

import static dev.quern.server.Company.ADMIN;
import static dev.quern.server.Company.cells;
import static dev.quern.server.Company.sums;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.history.auditlog.AuditEntry;
import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.usage.UsageAccount;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.MaterializerServices;
import dev.quern.materializer.advisor.overrides.OverrideAction;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.model.access.Identity;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.rewriter.routing.Rejection;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.view.Views;
import dev.quern.server.Company;
import dev.quern.server.console.Lineage;
import dev.quern.server.http.body.ViewBody;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What operators and restricted viewers get from a view that combines others. */
@Timeout(120)
class CombinedViewTest {
  private static final String KEPT = "SELECT channel, MEASURE(kept) FROM company GROUP BY 1";
  private static final String SOLD = "SELECT channel, MEASURE(sold) FROM company GROUP BY 1";
  private static final String BY_DAY =
      "materialization: {materialized_views: [{name: daily, dimensions: [day], measures: [%s]}]}\n";
  private static final Identity CLERK = new Identity("clerk", Set.of(), Map.of());

  private Company company;
  private MaterializerServices materializer;

  @BeforeEach
  void open(@TempDir Path dir) {
    company = new Company(dir);
    materializer = company.project().materializer();
  }

  @AfterEach
  void close() {
    company.close();
  }

  @Test
  void namingItReachesTheMaterializationsOfItsParts() {
    company.define("orders", Company.ORDERS + BY_DAY.formatted("sold"));
    company.define("refunds", Company.REFUNDS + BY_DAY.formatted("refunded"));
    assertThat(materializer.refresh().refresh("Company", RefreshRequest.AUTO))
        .extracting(RefreshRun::view, RefreshRun::materialization)
        .containsExactly(
            tuple("refunds", "daily"), tuple("orders", "daily"), tuple("orders.cal", "calendar"));
    assertThat(materializer.refresh().verify("company"))
        .extracting(Verdict::view, Verdict::outcome)
        .containsExactly(
            tuple("refunds", Verdict.Outcome.EQUAL),
            tuple("orders", Verdict.Outcome.EQUAL),
            tuple("orders.cal", Verdict.Outcome.EQUAL));

    IntStream.range(0, 3).forEach(round -> company.ask(ADMIN, SOLD));
    String rollup = materializer.advisor().advise().created().get(0).name();
    materializer.advisor().override(OverrideAction.PIN, rollup, "company");
    assertThat(materializer.statuses().all())
        .filteredOn(MaterializationStatus::pinned)
        .extracting(MaterializationStatus::view)
        .containsExactly("orders");
    assertThatThrownBy(
            () -> materializer.advisor().override(OverrideAction.DROP, "daily", "company"))
        .hasMessage("Views orders and refunds each have a rollup 'daily'; say which view");
  }

  @Test
  void theAuditLogAndUsageHaveTheNamedViewAndItsParts() {
    company.ask(ADMIN, KEPT);
    company.ask(ADMIN, "SELECT MEASURE(sold) FROM orders");
    company.project().queries().explain(Company.request(ADMIN, KEPT));

    var filter =
        new AuditFilter(AuditKind.QUERY, null, "COMPANY", null, null, null, null, 10, null);
    List<AuditEntry> entries = materializer.history().auditLog().page(filter).entries();
    assertThat(entries)
        .extracting(entry -> entry.event().action())
        .containsExactly("explain", "query");
    assertThat(entries.get(1).event().views())
        .containsExactly(
            new AuditEvent.Use("company", version("company"), null, null),
            new AuditEvent.Use("orders", version("orders"), Route.Kind.BASE, null),
            new AuditEvent.Use("refunds", version("refunds"), Route.Kind.BASE, null));

    assertThat(entries.get(0).event().views())
        .extracting(AuditEvent.Use::view)
        .containsExactly("company", "orders", "refunds");
    var ofPart = new AuditFilter(null, null, "Refunds", null, null, null, null, 2, null);
    assertThat(materializer.history().auditLog().page(ofPart).entries()).isEqualTo(entries);
    UsageReport usage = materializer.history().usage();
    assertThat(usage.views())
        .extracting(
            UsageReport.Line::view,
            UsageReport.Line::queries,
            line -> line.balance().totalCost().time().isZero())
        .containsExactlyInAnyOrder(
            tuple("company", 1L, true), tuple("orders", 2L, false), tuple("refunds", 1L, false));
    assertThat(usage.measures())
        .extracting(UsageReport.Line::view, UsageReport.Line::name, UsageReport.Line::queries)
        .containsExactlyInAnyOrder(tuple("company", "kept", 1L), tuple("orders", "sold", 1L));
    assertThat(materializer.history().usageSinceStart())
        .containsKey(UsageAccount.ofMeasure("company", "kept"));
  }

  @Test
  void itsVersionFollowsEachPart() {
    Set<String> seen = new HashSet<>(Set.of(version("company")));
    company.define("refunds", Company.REFUNDS + "comment: Edited\n");
    assertThat(seen.add(version("company"))).isTrue();
    company.define("orders", Company.ORDERS + "comment: Edited\n");
    assertThat(seen.add(version("company"))).isTrue();
    assertThat(materializer.history().auditLog().versions().of("company").get(0).version().bases())
        .containsExactly(
            new DefinitionVersion.Base("refunds", version("refunds")),
            new DefinitionVersion.Base("orders", version("orders")));
  }

  @Test
  void anEditToAPartsPolicyAppliesToTheNextStatement() {
    for (int round = 0; round < 3; round++) {
      assertThat(cells(company.ask(CLERK, SOLD))).containsOnlyKeys("web", "shop");
    }
    company.write("views/orders.yaml", Company.ORDERS + "access: {row_filter: channel = 'web'}\n");
    assertThat(cells(company.ask(CLERK, SOLD))).containsOnlyKeys("web");
    company.define("orders", Company.ORDERS + "access: {roles: [boss\n");
    assertThatThrownBy(() -> company.ask(CLERK, SOLD))
        .hasMessage("view 'company' has faults, which an admin can see");
  }

  @Test
  void aBrokenEditToTheListOfAGuardedViewClosesIt() {
    company.define("more", Company.REFUNDS.replace("name: refunded", "name: more"));
    company.define("company", Company.COMBINED + "access: {row_filter: channel = 'web'}\n");
    String typo =
        Company.COMBINED.replace("(sold)", "(sould)") + "access: {row_filter: channel = 'web'}\n";
    company.define("company", typo);
    assertThat(cells(company.ask(CLERK, SOLD))).containsOnlyKeys("web");
    company.define("company", typo.replace("[refunds,", "[more,"));
    assertThatThrownBy(() -> company.ask(CLERK, SOLD)).hasMessageContaining("has faults");
  }

  @Test
  void itsOwnMaxStalenessHoldsForItsParts() {
    company.define(
        "orders",
        Company.ORDERS
            + BY_DAY.formatted("sold").replace("{materialized", "{mode: relaxed, materialized"));
    company.define("company", Company.COMBINED + "max_staleness: 0s\n");
    materializer.refresh().refresh("company", RefreshRequest.AUTO);
    Map<String, String> before = sums(company.orders.stream(), sale -> "all");
    company.append(10);
    assertThat(cells(company.ask(ADMIN, "SELECT 'all', MEASURE(sold) FROM orders")))
        .isEqualTo(before);
    assertThat(cells(company.ask(ADMIN, "SELECT 'all', MEASURE(sold) FROM company")))
        .isEqualTo(sums(company.orders.stream(), sale -> "all"));
  }

  @Test
  void aClosedPartLeavesNoTrace() {
    company.define("refunds", Company.REFUNDS + "access: {roles: boss}\n");
    ViewBody shown = ViewBody.of(company.project().project().view("company", CLERK));
    assertThat(shown.parts()).containsExactly("orders");
    assertThat(shown.toString())
        .contains("Where it was sold")
        .doesNotContain("refund", "came back", "kept");
    assertThat(lineage(CLERK)).isEqualTo(new Lineage(true, List.of(), List.of(), List.of()));
    assertThat(cells(company.ask(CLERK, "SELECT channel, COUNT(*) FROM company GROUP BY 1")))
        .containsOnlyKeys("web", "shop");
    assertThatThrownBy(() -> company.ask(CLERK, KEPT)).hasMessageNotContaining("refund");
    assertThat(company.project().queries().explain(Company.request(CLERK, SOLD)).engineSql())
        .doesNotContain("refund");
  }

  @Test
  void whatItMasksItselfStaysOutOfErrorsAndRejections() {
    company.define("orders", Company.ORDERS + BY_DAY.formatted("sold"));
    company.define(
        "company",
        Company.COMBINED
            + "dimensions: [{name: code, expr: \"CASE WHEN is_member('boss') THEN 0 ELSE CAST(region AS INT) END\"}]\n");
    assertThatThrownBy(
            () -> company.ask(CLERK, "SELECT code, MEASURE(sold) FROM company GROUP BY 1"))
        .hasMessageContaining("data that you cannot see")
        .hasMessageNotContainingAny("north", "south");
    assertThat(company.ask(CLERK, SOLD).header().routes().get(0).route().rejected())
        .extracting(Rejection::message)
        .containsExactly("It lacks a dimension that the query or the view's policy needs");
  }

  @Test
  void lineageHasATreeForEachPart() {
    Lineage lineage = lineage(CLERK);
    assertThat(lineage.builtOn()).containsExactly("refunds", "orders");
    assertThat(lineage.sources())
        .extracting(Lineage.Input::name, Lineage.Input::parent, input -> input.tables().get(0))
        .containsExactly(
            tuple("refunds", null, "data_refunds"),
            tuple("orders", null, "data_orders"),
            tuple("orders.cal", "orders", "calendar"),
            tuple("orders.customer", "orders", "customers"));
    assertThat(lineage.fields())
        .contains(
            new Lineage.Derivation(
                "period",
                null,
                Map.of(),
                List.of("orders.cal.period"),
                List.of("orders", "orders.cal")),
            new Lineage.Derivation(
                "kept",
                "MEASURE(sold) - MEASURE(refunded)",
                Map.of(),
                List.of("refunds.amount", "orders.amount"),
                List.of("refunds", "orders")),
            new Lineage.Derivation(
                "sold_before",
                "MEASURE(sold)",
                Map.of("shift", "day by -1 year"),
                List.of("orders.amount", "orders.day"),
                List.of("orders")));
  }

  private Lineage lineage(Identity viewer) {
    Views views = company.project().project().listViews().seenBy(viewer);
    return Lineage.of(views.get("company"), views, viewer);
  }

  private String version(String view) {
    return company.project().project().view(view).definition().version().id();
  }
}
