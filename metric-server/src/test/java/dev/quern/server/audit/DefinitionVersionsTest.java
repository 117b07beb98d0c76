package dev.quern.server.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.quern.history.auditlog.AuditFilter;
import dev.quern.history.auditlog.AuditKind;
import dev.quern.history.auditlog.ServedVersion;
import dev.quern.model.access.Requester;
import dev.quern.model.view.DefinitionVersion;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.server.query.QueryRequest;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefinitionVersionsTest {
  private static final String ON_SHOP = "source: shop\nmeasures: [{expr: '*'}]\n";
  private static final String EDITED = Shop.VIEW.replace("SUM(amount)", "SUM(amount * 2)");

  @TempDir Path dir;

  @Test
  void aStatementNamesTheVersionItRanUnderWhichFollowsTheViewBeneath() {
    Shop shop = Shop.in(dir);
    shop.write("views/top.yaml", ON_SHOP);
    try (OpenProject project = open()) {
      String first = askTop(project);
      shop.write("views/shop.yaml", EDITED);
      String second = askTop(project);
      shop.write("views/shop.yaml", EDITED + "oops: 1\n");
      assertThat(askTop(project)).isEqualTo(second).isNotEqualTo(first);

      List<ServedVersion> beneath =
          project.materializer().history().auditLog().versions().of("Shop");
      assertThat(beneath)
          .extracting(served -> served.version().text(), ServedVersion::isServing)
          .containsExactly(tuple(EDITED, true), tuple(Shop.VIEW, false));
      assertThat(beneath.get(1).lastServed()).isAfterOrEqualTo(beneath.get(0).firstServed());
      assertThat(project.materializer().history().auditLog().versions().of("top"))
          .extracting(ServedVersion::version)
          .containsExactly(
              new DefinitionVersion(
                  second,
                  ON_SHOP,
                  List.of(new DefinitionVersion.Base("shop", beneath.get(0).version().id()))),
              new DefinitionVersion(
                  first,
                  ON_SHOP,
                  List.of(new DefinitionVersion.Base("shop", beneath.get(1).version().id()))));
      assertThat(changes(project))
          .containsExactly(
              "reject top", "reject shop", "load top", "load shop", "load top", "load shop");
    }
  }

  @Test
  void onlyChangesAreEnteredAfterARestartAndVersionsAreBounded() throws IOException {
    Shop shop = Shop.in(dir);
    shop.write("quern.yaml", "audit: {max_versions: 2}");
    shop.write("views/top.yaml", ON_SHOP);
    open().close();
    Files.delete(dir.resolve("views/top.yaml"));
    try (OpenProject project = open()) {
      assertThat(changes(project)).containsExactly("unload top", "load top", "load shop");
      assertThat(project.materializer().history().auditLog().versions().of("top"))
          .extracting(ServedVersion::isServing)
          .containsExactly(false);
      for (String text : List.of(EDITED, Shop.VIEW, EDITED + "# again\n")) {
        shop.write("views/shop.yaml", text);
        project.project().requireViews();
      }
      assertThat(project.materializer().history().auditLog().versions().of("shop"))
          .extracting(served -> served.version().text())
          .containsExactly(EDITED + "# again\n", Shop.VIEW);
    }
  }

  private OpenProject open() {
    var project =
        new OpenProject(dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());

    project.project().requireViews();
    return project;
  }

  private static String askTop(OpenProject project) {
    project
        .queries()
        .answer(
            QueryRequest.of(
                "SELECT MEASURE(total) FROM top",
                List.of(),
                new QueryRequest.Settings(ZoneOffset.UTC, true, true),
                Requester.unverified("ana"),
                null));
    return project
        .materializer()
        .history()
        .auditLog()
        .page(new AuditFilter(AuditKind.QUERY, null, null, null, null, null, null, 1, null))
        .entries()
        .get(0)
        .event()
        .views()
        .get(0)
        .version();
  }

  private static List<String> changes(OpenProject project) {
    return project
        .materializer()
        .history()
        .auditLog()
        .page(new AuditFilter(AuditKind.DEFINITION, null, null, null, null, null, null, 99, null))
        .entries()
        .stream()
        .map(entry -> entry.event().action() + " " + entry.event().views().get(0).view())
        .toList();
  }
}
