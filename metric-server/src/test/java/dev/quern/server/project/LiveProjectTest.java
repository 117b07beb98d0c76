package dev.quern.server.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.access.RequiredRoles;
import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.Shop;
import dev.quern.server.config.ProjectLoader;
import dev.quern.warehouse.WarehouseConfig;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LiveProjectTest {
  private static final String GUARD = "access: {roles: boss}\n";

  private final Semaphore lookUps = new Semaphore(0);
  private final CompletableFuture<Void> slowTable = new CompletableFuture<>();
  private Instant now = Instant.EPOCH;

  @Test
  void asksARemoteCatalogOnceAMinuteAndNotForAnEdit(@TempDir Path dir) throws Exception {
    Shop shop = Shop.in(dir);
    shop.write("quern.yaml", "warehouse: {type: postgres, url: 'jdbc:postgresql:unused'}");
    InstantSource time = () -> now;
    try (var files = WarehouseConfig.embedded().inspect(dir);
        var project = open(dir, files, time.withZone(ZoneOffset.UTC))) {
      project.requireViews();
      assertThat(lookUps.drainPermits()).isEqualTo(1);

      shop.write("views/copy.yaml", Shop.VIEW);
      for (int second = 1; second < 60; second++) {
        now = now.plusSeconds(1);
        project.view("copy");
        project.poll();
      }
      assertThat(lookUps.availablePermits()).isZero();

      now = now.plusSeconds(1);
      project.poll();
      lookUps.acquire();
    }
  }

  @Test
  void aSlowWarehouseHoldsUpOnlyNewViewsAndNewPolicies(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    shop.write("quern.yaml", "warehouse: {type: postgres, url: 'jdbc:postgresql:unused'}");
    shop.write("views/other.yaml", Shop.VIEW);
    shop.write("views/upper.yaml", "source: other\nmeasures: [{name: n, expr: COUNT(*)}]\n");
    shop.write("data/slow.csv", "id\n1\n");
    try (var files = WarehouseConfig.embedded().inspect(dir);
        var project = open(dir, files, Clock.systemUTC())) {
      project.requireViews();
      shop.write("views/added.yaml", "source: slow\nmeasures: [{name: n, expr: COUNT(*)}]\n");
      assertThat(project.view("shop").name()).isEqualTo("shop");
      shop.write("views/other.yaml", Shop.VIEW + "access: {roles: boss}\n");
      assertThat(project.listViews().all()).extracting(MetricView::name).containsExactly("shop");
      assertThat(project.isLoading()).isTrue();

      slowTable.complete(null);
      assertThat(project.view("added").name()).isEqualTo("added");
      assertThat(project.view("upper").access().requiredRoles()).isNotEqualTo(RequiredRoles.NONE);
    }
  }

  @Test
  void aLargeFileHoldsUpOnlyTheEditsThatNeedIt(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    shop.write("data/slow.csv", "id\n1\n");
    shop.write("data/small.csv", "id\n1\n");
    shop.write("views/moved.yaml", counting("small"));
    shop.write("views/upper.yaml", counting("moved"));
    try (var files = WarehouseConfig.embedded().inspect(dir);
        var project = open(dir, files, Clock.systemUTC())) {
      shop.write("views/moved.yaml", counting("slow") + GUARD);
      shop.write("views/added.yaml", counting("moved"));
      var waiting =
          CompletableFuture.supplyAsync(
              () -> project.view("upper"), task -> new Thread(task).start());
      assertThat(project.listViews().all()).extracting(MetricView::name).containsExactly("shop");

      shop.write("views/quick.yaml", counting("small"));
      shop.write("views/typo.yaml", counting("smal"));
      shop.write("views/shop.yaml", Shop.VIEW + GUARD);
      assertThat(project.view("quick").name()).isEqualTo("quick");
      assertThat(project.view("shop").access().requiredRoles()).isNotEqualTo(RequiredRoles.NONE);
      assertThatThrownBy(() -> project.view("typo")).hasMessageContaining("smal");
      assertThat(project.listViews().all())
          .extracting(MetricView::name)
          .containsExactly("quick", "shop");
      assertThat(project.lastLoaded().brokenViews())
          .extracting(BrokenView::name)
          .containsExactly("typo");
      assertThat(project.isLoading()).isTrue();
      assertThat(waiting).isNotDone();

      slowTable.complete(null);
      assertThat(waiting.join().access().requiredRoles()).isNotEqualTo(RequiredRoles.NONE);
      assertThat(project.view("added").name()).isEqualTo("added");
      assertThat(project.isLoading()).isFalse();
    }
  }

  @Test
  void aPolicyThatMovesToASlowViewIsNeverMissingFromIt(@TempDir Path dir) {
    Shop shop = Shop.in(dir);
    shop.write("data/slow.csv", "id\n1\n");
    shop.write("views/shop.yaml", Shop.VIEW + GUARD);
    shop.write("views/upper.yaml", counting("shop"));
    try (var files = WarehouseConfig.embedded().inspect(dir);
        var project = open(dir, files, Clock.systemUTC())) {
      shop.write("views/shop.yaml", Shop.VIEW);
      shop.write("views/upper.yaml", counting("slow") + GUARD);

      assertThat(project.inspect().views().get("upper").access().requiredRoles())
          .isNotEqualTo(RequiredRoles.NONE);
      slowTable.complete(null);
      assertThat(project.view("shop").access().requiredRoles()).isEqualTo(RequiredRoles.NONE);
    }
  }

  private static String counting(String source) {
    return "source: " + source + "\nmeasures: [{name: n, expr: COUNT(*)}]\n";
  }

  private LiveProject open(Path dir, Catalog files, Clock clock) {
    var loader = new ProjectLoader(dir, Map.of());
    return new LiveProject(
        loader, loader.load().config(), asRemote(files), views -> {}, view -> {}, clock);
  }

  private Catalog asRemote(Catalog files) {
    return new Catalog() {
      @Override
      public boolean hasSketches() {
        return false;
      }

      @Override
      public Optional<List<Column>> columns(TableName table) {
        lookUps.release();
        if (table.equals(TableName.of("slow"))) {
          slowTable.join();
        }
        return files.columns(table);
      }

      @Override
      public Optional<EngineFunction> function(FunctionCall call) {
        return Optional.empty();
      }

      @Override
      public List<TableName> tablesNear(TableName table) {
        return files.tablesNear(table);
      }
    };
  }
}
