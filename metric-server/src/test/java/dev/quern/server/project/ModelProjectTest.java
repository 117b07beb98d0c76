package dev.quern.server.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.model.access.Identity;
import dev.quern.model.view.Source;
import dev.quern.model.view.ViewDefinition;
import dev.quern.model.yaml.ModelSettingsReader;
import dev.quern.model.yaml.YamlLimits;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.rewriter.routing.Route;
import dev.quern.server.Company;
import dev.quern.server.Company.Sale;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.config.SourceVariables;
import dev.quern.server.query.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A project that has an Ossie model and no views folder, as it is served and edited. */
@Timeout(120)
class ModelProjectTest {
  private static final String MODEL =
      """
      name: trade
      datasets:
        - name: buyers
          source: customers
          fields: [{name: region, expression: region}]
        - name: orders
          source: data_orders
          metrics: [{name: sold, expression: SUM(amount)}]
        - name: refunds
          source: data_refunds
      relationships:
        - {name: bought, from: orders, to: buyers, from_columns: [customer_id], to_columns: [id]}
        - {name: claimed, from: refunds, to: buyers, from_columns: [customer_id], to_columns: [id]}
      metrics:
        - {name: kept, expression: sold - SUM(refunds.amount)}
        - {name: lines, expression: COUNT(*)}
      """;
  private static final String SOLD = "SELECT buyers__region, MEASURE(sold) FROM trade GROUP BY 1";
  private static final String GUARDED =
      """
      models:
        trade:
          access:
            roles: [clerk]
            row_filter: buyers__region IN ('north', 'east')
      """;
  private static final Identity CLERK = new Identity("clerk", Set.of("clerk"), Map.of());
  private static final Identity GUEST = new Identity("guest", Set.of(), Map.of());

  @TempDir Path dir;
  private Company company;

  @BeforeEach
  void open() {
    company = new Company(dir, Map.of("models/trade.yml", MODEL));
  }

  @AfterEach
  void close() {
    company.close();
  }

  @Test
  void anInvalidMetricIsAWarningAndFailsOnlyItsQueries() {
    Compilation checked = ProjectCheck.compile(dir);
    assertThat(checked.faults()).isEmpty();
    assertThat(checked.warnings())
        .singleElement()
        .asString()
        .startsWith("models/trade.yml:16: Metric 'lines' is invalid");
    assertThat(state().logLines()).containsExactly(checked.warnings().get(0).toString());
    assertThatThrownBy(() -> company.ask(GUEST, "SELECT MEASURE(lines) FROM trade"))
        .hasMessageContaining("models/trade.yml:16");
    assertThat(sold(GUEST)).isEqualTo(allSold());
  }

  @Test
  void editsLoadAndABrokenOneKeepsTheLastGoodDefinition() {
    company.write("models/trade.yml", MODEL.replace("SUM(amount)", "COUNT(*)"));
    assertThat(state().faults()).isEmpty();
    assertThat(company.ask(GUEST, "SELECT MEASURE(sold) FROM trade").rows().get(0))
        .containsExactly((long) company.orders.size());

    company.write("models/trade.yml", MODEL.replace("to: buyers", "to: byers"));
    BrokenView broken = state().brokenViews().get(0);
    assertThat(broken.serving()).isEqualTo(BrokenView.Serving.LAST_GOOD_DEFINITION);
    assertThat(broken.faults().get(0))
        .hasToString("models/trade.yml:12: No dataset is named 'byers'; did you mean 'buyers'?");
  }

  @Test
  void policiesApplyWithoutARestartAndMakeANewVersion() {
    String open = state().views().get("trade").definition().version().id();
    assertThat(settings(GUARDED).restartNeeded()).isFalse();
    assertThat(state().views().get("trade").definition().version().id()).isNotEqualTo(open);
    assertThat(sold(CLERK)).isEqualTo(Map.of("north", allSold().get("north")));
    assertThatThrownBy(() -> sold(GUEST)).hasMessageContaining("Unknown metric view");

    settings("models: {}");
    assertThat(sold(GUEST)).isEqualTo(allSold());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          models:        | model:        | quern.yaml:3: unknown key 'model'
          trade:         | trad:         | quern.yaml:4: 'models' has settings for 'trad'
          access:        | acess:        | quern.yaml:5: unknown key 'acess'
          [clerk]        | []            | quern.yaml:6: 'roles' is empty
          [clerk]        | [clerk        | quern.yaml:
          buyers__region | buyers_region | quern.yaml:7: Unknown column 'buyers_region'
          """)
  void aFaultyPolicyClosesTheModel(String right, String wrong, String fault) {
    ProjectState state = settings(GUARDED.replace(right, wrong));
    assertThat(state.faults().get(0).toString()).startsWith(fault);
    assertClosed();
  }

  @Test
  void aRestrictedModelClosesIfItsSettingsVanishOrItsFileBreaks() throws IOException {
    settings(GUARDED);
    company.write("quern.yaml", "");
    assertClosed();
    Files.delete(dir.resolve("quern.yaml"));
    assertClosed();

    assertThat(settings(GUARDED).faults()).isEmpty();
    company.write("models/trade.yml", MODEL.replace("source: customers", "source: clients"));
    assertClosed();
  }

  @Test
  void aViewOfTheSameNameIsAFault() {
    company.write("views/Trade.yaml", Company.REFUNDS);
    assertThat(state().faults())
        .singleElement()
        .asString()
        .contains("also defined by views/Trade.yaml");
    assertClosed();
  }

  @Test
  void aDeclaredMaterializationIsBuiltForEachHomeDataset() {
    settings(
        """
        models:
          trade:
            materialization:
              materialized_views: [{name: regions, dimensions: [buyers__region], measures: [kept]}]
        """);
    assertThat(company.project().materializer().refresh().refresh("trade", RefreshRequest.AUTO))
        .extracting(RefreshRun::view)
        .containsExactlyInAnyOrder("trade.orders", "trade.refunds");
    Answer answer = company.ask(Company.ADMIN, "SELECT MEASURE(kept) FROM trade");
    assertThat(answer.header().routes())
        .extracting(served -> served.route().kind())
        .containsExactly(Route.Kind.ROLLUP, Route.Kind.ROLLUP);
    assertThat(answer.rows().get(0)[0].toString())
        .isEqualTo(
            String.valueOf(
                company.orders.stream().mapToLong(Sale::amount).sum()
                    - company.refunds.stream().mapToLong(Sale::amount).sum()));
  }

  @Test
  void aPlanGetsTheSameDefinitionFromTheTextsThatItIsSent() {
    String served = settings(GUARDED).views().get("trade").definition().version().id();
    var loader = new ProjectLoader(dir, Map.of());
    ProjectConfig config = loader.load().config();
    Map<String, String> texts = loader.viewTexts(config, new ArrayList<>());
    texts.put(ProjectLoader.CONFIG, ModelSettingsReader.write(config.models()));

    ProjectFiles sent = ProjectLoader.parse(texts, ProjectConfig.DEFAULT, Map.of());
    assertThat(sent.faults()).isEmpty();
    assertThat(sent.views().get(0).version().id()).isEqualTo(served);
    assertThat(sent.views().get(0).access().rowFilter().text())
        .isEqualTo("buyers__region IN ('north', 'east')");
  }

  @Test
  void aSourceReadsTheEnvironment() {
    String text = MODEL.replace("data_orders", "${ORDERS}");
    Map<String, String> read =
        SourceVariables.readBy(
            List.of(text), Map.of("ORDERS", "sales", "SECRET", "x"), YamlLimits.DEFAULT);
    assertThat(read).containsOnlyKeys("ORDERS");
    ViewDefinition model =
        ProjectLoader.parse(Map.of("models/trade.yaml", text), ProjectConfig.DEFAULT, read)
            .views()
            .get(0);
    assertThat(
            ((Source.Model) model.from().source()).model().datasets().get(1).source().text().text())
        .isEqualTo("sales");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dimensions: [buyers__region], measures: [kep]                  | No measure named 'kep'
          dimensions: [buyers__region], measures: [lines]                | Metric 'lines' is invalid
          dimensions: [buyers__region], measures: [kept], publish_as: t  | Only the metrics of one dataset can be published
          """)
  void aMaterializationThatCannotBeBuiltIsAFault(String keys, String fault) {
    assertThat(
            settings(
                    "models: {trade: {materialization: {materialized_views: [{name: m, "
                        + keys
                        + "}]}}}")
                .faults())
        .singleElement()
        .asString()
        .startsWith("quern.yaml:3: " + fault);
  }

  private void assertClosed() {
    assertThat(state().brokenViews())
        .extracting(BrokenView::serving)
        .containsExactly(BrokenView.Serving.NOTHING);
    assertThatThrownBy(() -> sold(CLERK)).hasMessageContaining("has faults");
  }

  private ProjectState settings(String models) {
    company.write("quern.yaml", Company.SETTINGS + models);
    return state();
  }

  private ProjectState state() {
    company.project().project().requireViews();
    return company.project().project().lastLoaded();
  }

  private Map<String, String> sold(Identity user) {
    return Company.cells(company.ask(user, SOLD));
  }

  private Map<String, String> allSold() {
    return Company.sums(company.orders.stream(), Sale::region);
  }
}
