package dev.quern.server.query;

import static dev.quern.server.Company.ADMIN;
import static dev.quern.server.Company.sums;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.history.auditlog.AuditEvent;
import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.usage.UsageReport;
import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.MaterializerServices;
import dev.quern.materializer.advisor.decisions.AdvisorReport.Advice;
import dev.quern.materializer.advisor.overrides.OverrideAction;
import dev.quern.materializer.refresh.Rebuild;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerdict;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.migration.impact.Impact;
import dev.quern.rewriter.routing.Route;
import dev.quern.rewriter.view.Views;
import dev.quern.server.Company;
import dev.quern.server.Company.Sale;
import dev.quern.server.console.Lineage;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A model is operated, audited and reviewed like a view, through the parts that its datasets are.
 */
@Timeout(120)
class ModelOperationTest {
  private static final String KEPT = "SELECT channels__name, MEASURE(kept) FROM firm GROUP BY 1";
  private static final String DECLARED =
      "models: {firm: {materialization: {materialized_views: [{name: m, dimensions: [channels__name], measures: [kept]}]}}}\n";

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
  void theModelOrOneOfItsPartsCanBeNamed() {
    company.configure(DECLARED);
    assertThat(materializer.refresh().refresh("firm", RefreshRequest.AUTO))
        .extracting(RefreshRun::view)
        .containsExactly("firm.orders", "firm.refunds");
    assertThat(materializer.refresh().verify("FIRM.refunds"))
        .extracting(Verdict::view, Verdict::outcome)
        .containsExactly(tuple("firm.refunds", Verdict.Outcome.EQUAL));
    assertThatThrownBy(() -> materializer.refresh().verify("firm.refund"))
        .hasMessageStartingWith("Unknown metric view 'firm.refund'");

    company.configure("");
    String rollup = advised().get(0).name();
    materializer.advisor().override(OverrideAction.VETO, rollup, "firm.orders");
    materializer
        .advisor()
        .override(OverrideAction.PIN, materializer.statuses().all().get(0).name(), "firm.refunds");
    assertThat(materializer.statuses().all())
        .extracting(MaterializationStatus::view, MaterializationStatus::pinned)
        .containsExactly(tuple("firm.refunds", true));
  }

  @Test
  void itsRollupsOutlastAFaultThatClosesIt() {
    assertThat(advised()).hasSize(2);
    company.configure("models: {firm: {access: {row_filter: nothing = 1}}}\n");
    assertThatThrownBy(() -> company.ask(ADMIN, KEPT)).hasMessageContaining("nothing");
    assertThat(materializer.advisor().advise().retired()).isEmpty();
    company.configure("");
    assertThat(company.ask(ADMIN, KEPT).header().routes())
        .extracting(served -> served.route().kind())
        .containsExactly(Route.Kind.EXACT, Route.Kind.EXACT);
  }

  @Test
  void theAuditLogAndUsageNameTheModel() {
    advised();
    var filter = new AuditFilter(AuditKind.QUERY, null, "firm", null, null, null, null, 1, null);
    assertThat(materializer.history().auditLog().page(filter).entries().get(0).event().views())
        .extracting(AuditEvent.Use::view)
        .containsExactly("firm", "firm.orders", "firm.refunds");
    assertThat(materializer.history().usage().measures())
        .extracting(UsageReport.Line::view, UsageReport.Line::name, UsageReport.Line::queries)
        .contains(tuple("firm", "kept", 3L), tuple("firm", "sold", 0L))
        .allMatch(line -> line.toList().get(0).equals("firm"));
  }

  @Test
  void lineageTracesAFieldToItsOwnDataset() {
    Views views = company.project().project().listViews().seenBy(ADMIN);
    Lineage lineage = Lineage.of(views.get("firm"), views, ADMIN);
    assertThat(lineage.sources())
        .extracting(Lineage.Input::name)
        .containsExactly(
            "firm.orders",
            "firm.orders.channels",
            "firm.orders.calendar",
            "firm.refunds",
            "firm.refunds.channels",
            "firm.channels",
            "firm.calendar");
    assertThat(lineage.fields())
        .extracting(Lineage.Derivation::name, Lineage.Derivation::expr, Lineage.Derivation::sources)
        .contains(
            tuple("channels__name", "name", List.of("firm.channels")),
            tuple("sold", "SUM(amount)", List.of("firm.orders")),
            tuple(
                "kept", "orders.sold - refunds.refunded", List.of("firm.orders", "firm.refunds")));
  }

  @Test
  void aPlanSeesWhatAnEditDoesToItsMetricsAndRollups() {
    advised();
    assertThat(plan(Company.MODEL.replace("name: firm", "# Moved down\nname: firm")).changes())
        .isEmpty();

    Impact filtered =
        plan(
            Company.MODEL.replace(
                "source: data_refunds", "source: SELECT * FROM data_refunds WHERE amount > 1"));
    assertThat(filtered.changes())
        .extracting(Impact.Change::detail, change -> change.use().queries())
        .containsExactly(
            tuple("in its part firm.refunds, its source changes, and with it every column", 3L));
    assertThat(filtered.materializations())
        .extracting(Rebuild::view, Rebuild::action)
        .containsExactly(tuple("firm.refunds", Rebuild.Action.REBUILD));

    Impact unrelated = plan(Company.MODEL.replaceFirst(".*sent_by.*\n", ""));
    assertThat(unrelated.changes())
        .extracting(Impact.Change::column, Impact.Change::detail)
        .containsExactly(tuple("channels__name", "it no longer applies to the part firm.refunds"));
    assertThat(unrelated.broken()).extracting(broken -> broken.use().queries()).containsExactly(3L);

    Impact faulty = plan(Company.MODEL.replace("source: calendar", "source: diary"));
    assertThat(faulty.faults()).hasSize(1);
    assertThat(faulty.materializations()).isEmpty();
  }

  @Test
  void aTableIsComparedWithIt() {
    company.write(
        "data/gold.csv",
        sums(company.orders.stream(), Sale::channel).entrySet().stream()
            .map(row -> row.getKey() + "," + row.getValue() + "\n")
            .collect(joining("", "channels_name,sold\n", "")));
    var request =
        new TableCheck.Request(
            "firm", "gold", null, Map.of(), List.of(), "", new TableVerifier.Rules(0, false, 10));
    assertThat(company.project().tableCheck().run(request, ADMIN).comparison().rows())
        .isEqualTo(new TableVerdict.Counts(2, 0, 0, 0, 0, 0));
  }

  private List<Advice> advised() {
    IntStream.range(0, 3).forEach(round -> company.ask(ADMIN, KEPT));
    return materializer.advisor().advise().created().stream()
        .sorted(Comparator.comparing(Advice::view))
        .toList();
  }

  private Impact plan(String model) {
    Map<String, String> files = new HashMap<>(Company.DEFINITIONS);
    files.put("models/firm.yaml", model);
    return company.project().impactCheck().run(files, Map.of(), null, 30);
  }
}
