package dev.quern.server.migration;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerdict;
import dev.quern.migration.comparison.TableVerdict.Counts;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.model.access.Identity;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableCheckTest {
  private static final Identity ADMIN = Identity.unverified("root");
  private static final String GOLD =
      "sales_channel,Total,sold\nweb,30.50,2\n=1+1,0.25,1\no'clock,5.00,1\n";

  private Shop shop;
  private OpenProject open;

  @BeforeEach
  void open(@TempDir Path dir) {
    shop = Shop.in(dir);
    shop.write("data/gold.csv", GOLD);
    start();
  }

  private void start() {
    open =
        new OpenProject(
            shop.dir(), new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());
  }

  @AfterEach
  void close() {
    open.close();
  }

  @Test
  void matchesNullKeysAndCountsEachKindOfFault() {
    shop.write("data/orders/more.csv", Shop.HEADER + "5,2024-03-01,,1.00\n");
    shop.write("data/gold.csv", GOLD + ",1.00,1\n");
    assertThat(compare("").rows()).isEqualTo(new Counts(4, 0, 0, 0, 0, 0));

    shop.write(
        "data/gold.csv",
        "sales_channel,Total,sold\nweb,30.51,2\n,1.00,1\n,1.00,1\nfax,2.00,1\n=1+1,,1\n");
    TableVerdict verdict = compare("");
    assertThat(verdict.equal()).isFalse();
    assertThat(verdict.rows()).isEqualTo(new Counts(1, 1, 1, 1, 2, 0));
    assertThat(verdict.examples())
        .flatExtracting(TableVerdict.Example::values)
        .contains(new TableVerdict.Cell("Total", "30.50", "30.51"));
  }

  @Test
  void saysWhenTheTableMerelyRounds() {
    shop.write("data/gold.csv", "sales_channel,total\nweb,30.5\n=1+1,0.3\no'clock,5.0\n");
    TableVerdict verdict = compare("");
    assertThat(verdict.rows()).isEqualTo(new Counts(2, 0, 0, 0, 0, 1));
    assertThat(verdict.equal()).isFalse();
    assertThat(verdict.notices()).singleElement().asString().contains("rounds total");
  }

  @Test
  void aConditionNarrowsTheTableTooIfItCan() {
    assertThat(compare("\"Sales Channel\" = 'web'").rows()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0));
    assertThat(compare("day < '2024-02-01'").rows()).isEqualTo(new Counts(1, 0, 2, 0, 0, 0));
  }

  @Test
  void anUnmatchedColumnMustBeMappedOrIgnored() {
    shop.write("data/gold.csv", "revenue,loaded\n35.75,today\n");
    assertThatThrownBy(() -> compare("")).hasMessageContainingAll("'revenue'", "'loaded'", "--map");
    assertThat(compare(Map.of("revenue", "total"), List.of("loaded"), "", ADMIN).equal()).isTrue();
  }

  @Test
  void usesTheQueryThatReplacesTheTable() {
    shop.write("data/gold.csv", "way,mean,n\nweb,15.25,2\n");
    shop.write(
        "queries/gold.sql",
        "SELECT \"Sales Channel\" AS way, MEASURE(total) / MEASURE(sold) AS mean, COUNT(*) AS n FROM shop GROUP BY 1 HAVING COUNT(*) > 1 ORDER BY 1;\n");
    assertThat(compare("").columns())
        .extracting(TableVerdict.ColumnVerdict::key)
        .containsExactly(true, false, false);
    assertThat(compare("way = 'web'").rows()).isEqualTo(new Counts(1, 0, 0, 0, 0, 0));
  }

  @Test
  void readsAReplacementThatPowerShellSaved() throws IOException {
    shop.write("data/gold.csv", "n\n2\n");
    Files.writeString(
        Files.createDirectories(shop.dir().resolve("replacements")).resolve("gold.sql"),
        "\uFEFFSELECT COUNT(*) AS n FROM shop WHERE \"Sales Channel\" = 'web'\r\n",
        UTF_16LE);
    assertThat(compare("").equal()).isTrue();
  }

  @Test
  void findsTheReplacementOfATableWhoseNameNeedsQuotes() {
    shop.write("data/Web Sales.csv", "n\n2\n");
    shop.write(
        "replacements/web_sales.sql",
        "SELECT COUNT(*) AS n FROM shop WHERE \"Sales Channel\" = 'web'");
    var request =
        new TableCheck.Request(
            "shop",
            "\"Web Sales\"",
            null,
            Map.of(),
            List.of(),
            "",
            new TableVerifier.Rules(0, false, 1));

    assertThat(open.tableCheck().run(request, ADMIN).comparison().equal()).isTrue();
  }

  @Test
  void policiesNeitherNarrowNorLeak() {
    shop.write(
        "views/secret.yaml",
        "source: gold\nmeasures: [{name: n, expr: COUNT(*)}]\naccess: {roles: [hr]}\n");
    open.project().requireViews();
    assertThatThrownBy(() -> compare("")).hasMessageContaining("policies of view secret");

    shop.write(
        "views/shop.yaml",
        Shop.VIEW + "access: {row_filter: \"is_member('hr') OR channel = 'web'\"}\n");
    open.project().requireViews();
    assertThatThrownBy(() -> compare("")).hasMessageContaining("policies of view shop");
    var cleared = new Identity("root", Set.of("admin", "hr"), Map.of());
    assertThat(compare(Map.of(), List.of(), "", cleared).equal()).isTrue();
  }

  @Tag("engine")
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TRINO"})
  void comparesInTheWarehouse(Engine engine) {
    try (var database = ScratchDatabase.on(engine)) {
      database.execute(
          "CREATE TABLE orders AS SELECT id, DATE '2024-01-01' AS day, CAST(channel AS varchar) AS channel, CAST(amount AS decimal(9,2)) AS amount"
              + " FROM (VALUES (1, 'web', 1), (2, 'web', 1), (3, 'web', 2), (4, NULL, 5), (5, 'fax', 1)) t (id, channel, amount)",
          "CREATE TABLE gold AS SELECT channel AS sales_channel, day, SUM(amount) AS total, CAST(AVG(amount) AS decimal(9,2)) AS mean,"
              + " CAST(SUM(amount) AS decimal(9,0)) AS whole, bool_and(id > 1) AS late, AVG(CAST(id AS double precision)) AS mid FROM orders WHERE id < 5 GROUP BY 1, 2");
      open.close();
      shop.write("quern.yaml", database.yaml() + "refresh: manual\n");
      shop.write(
          "views/shop.yaml",
          Shop.VIEW.replace(
              "measures:\n",
              """
              measures:
                - {name: mean, expr: AVG(amount)}
                - {name: whole, expr: SUM(amount)}
                - {name: late, expr: bool_and(id > 1)}
                - {name: mid, expr: AVG(id)}
              """));
      start();
      assertThat(compare("").rows()).isEqualTo(new Counts(1, 1, 0, 0, 0, 1));
      assertThat(compare("id < 5").equal()).isTrue();
    }
  }

  private TableVerdict compare(String where) {
    return compare(Map.of(), List.of(), where, ADMIN);
  }

  private TableVerdict compare(
      Map<String, String> map, List<String> ignore, String where, Identity admin) {
    var rules = new TableVerifier.Rules(1e-10, false, 10);
    return open.tableCheck()
        .run(new TableCheck.Request("shop", "gold", null, map, ignore, where, rules), admin)
        .comparison();
  }
}
