package dev.quern.server.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.materializer.MaterializationStatus;
import dev.quern.materializer.refresh.Rebuild;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.migration.impact.Impact;
import dev.quern.migration.impact.Impact.Kind;
import dev.quern.model.access.Requester;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.query.QueryRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImpactCheckTest {
  private static final String JOINED =
      """
      source: orders
      joins: [{name: c, source: channels, on: source.channel = c.name}]
      dimensions: [{name: owner, expr: c.owner}]
      measures: [{name: n, expr: COUNT(*)}]
      """;

  private OpenProject open;

  @BeforeEach
  void open(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    shop.write("data/channels.csv", "name,alias,owner\nweb,www,ana\n");
    shop.write("views/joined.yaml", JOINED);
    open =
        new OpenProject(dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());

    open.materializer().refresh().refresh("shop", RefreshRequest.AUTO);
    ask("ana", "SELECT MEASURE(total) FROM shop WHERE id > ?", 1L);
    ask("ana", "SELECT MEASURE(total) FROM shop WHERE id > ?", 2L);
    ask("bo", "SELECT day AS total, MEASURE(sold) FROM shop GROUP BY 1");
  }

  @AfterEach
  void close() {
    open.close();
  }

  @Test
  void spellingIsNoChange() {
    Impact impact =
        plan(
            Shop.VIEW.replace("SUM(amount)", "sum( source.AMOUNT )"),
            JOINED.replace("name: c,", "name: way,").replace(" c.", " way."));
    assertThat(impact.faults()).isEmpty();
    assertThat(impact.changes()).isEmpty();
    assertThat(impact.materializations()).isEmpty();
  }

  @Test
  void aChangedMeasureOrJoinChangesMeaningAndCostsARebuild() {
    Impact impact =
        plan(
            Shop.VIEW.replace("SUM(amount)", "SUM(amount * 2)"),
            JOINED.replace("c.name", "c.alias"));
    assertThat(impact.changes())
        .extracting(Impact.Change::column, Impact.Change::kind, change -> change.use().users())
        .containsExactly(
            tuple("owner", Kind.MEANING, Map.of()),
            tuple("total", Kind.MEANING, Map.of("ana", 2L)));
    assertThat(impact.broken()).isEmpty();
    assertThat(impact.materializations())
        .singleElement()
        .satisfies(
            rebuild -> {
              assertThat(rebuild.action()).isEqualTo(Rebuild.Action.REBUILD);
              assertThat(rebuild.estimateMs()).isNotNull();
            });
    assertThat(open.materializer().statuses().all().get(0).state())
        .isEqualTo(MaterializationStatus.State.FRESH);
  }

  @Test
  void aRenameBreaksItsUsersButKeepsTheRollup() {
    Impact impact = plan(Shop.VIEW.replace("total", "revenue"), JOINED);
    assertThat(impact.changes().get(0).detail()).contains("removed", "'revenue' means the same");
    assertThat(impact.broken())
        .extracting(broken -> broken.use().users())
        .containsExactly(Map.of("ana", 2L));
    assertThat(impact.materializations()).isEmpty();
  }

  @Test
  void policiesAreChangesAndFaultyViewsAreNotRemovals() {
    Impact impact =
        plan(Shop.VIEW + "access: {roles: [hr]}\n", JOINED.replace("c.owner", "c.nobody"));
    assertThat(impact.changes())
        .extracting(Impact.Change::kind, change -> change.use().queries())
        .containsExactly(tuple(Kind.POLICY, 3L));
    assertThat(impact.faults()).singleElement().asString().startsWith("views/joined.yaml:3:");
  }

  @Test
  void aRemovedViewBreaksAllItsQueries() {
    Impact impact = open.impactCheck().run(Map.of("views/joined.yaml", JOINED), Map.of(), null, 30);
    assertThat(impact.broken()).extracting(broken -> broken.use().queries()).containsExactly(3L);
    assertThat(impact.materializations())
        .extracting(Rebuild::action)
        .containsExactly(Rebuild.Action.DROP);
  }

  @Test
  void editedSourcesReadOnlyTheServersVariablesThatItsViewsRead(@TempDir Path dir) {
    String reading = "source: SELECT '${PATH}' AS path FROM orders\nfields: [{expr: path}]\n";
    Map<String, String> files = Map.of("views/shop.yaml", Shop.VIEW, "views/paths.yaml", reading);
    Map<String, String> own = Map.of("PATH", "elsewhere");

    assertThat(open.impactCheck().run(files, Map.of(), null, 30).faults())
        .singleElement()
        .asString()
        .contains("the environment does not set PATH");
    assertThat(open.impactCheck().run(files, own, null, 30).faults()).isEmpty();

    Shop.in(dir).write("views/paths.yaml", reading);
    try (var served =
        new OpenProject(
            dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC())) {
      Impact impact = served.impactCheck().run(files, own, null, 30);
      assertThat(impact.faults()).isEmpty();
      assertThat(impact.changes()).isEmpty();
    }
  }

  private Impact plan(String shop, String joined) {
    return open.impactCheck()
        .run(Map.of("views/shop.yaml", shop, "views/joined.yaml", joined), Map.of(), null, 30);
  }

  private void ask(String user, String sql, Object... params) {
    open.queries()
        .answer(
            QueryRequest.of(
                sql,
                List.of(params),
                new QueryRequest.Settings(ZoneOffset.UTC, true, true),
                Requester.unverified(user),
                null));
  }
}
