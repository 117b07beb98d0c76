package dev.quern.server.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.migration.conversion.Conversion;
import dev.quern.migration.conversion.DraftedView;
import dev.quern.model.access.Identity;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.demo.TpchGenerator;
import dev.quern.server.metrics.StatementLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs old queries on an engine itself, converts them, and compares each table with its
 * replacement.
 */
abstract class ConversionContract {
  private static final Path EXAMPLE =
      Stream.of("examples/migration/gold", "../examples/migration/gold")
          .map(Path::of)
          .filter(Files::exists)
          .findFirst()
          .orElseThrow();

  @TempDir Path dir;
  @TempDir Path scratch;

  /** Runs scripts, which do not depend on each other, in the project's warehouse. */
  abstract void execute(List<String> scripts) throws Exception;

  /** What runs unless {@code -Dexample} says: {@code whole}, or {@code tpch} for five queries. */
  String usualExample() {
    return "whole";
  }

  @Test
  void theExampleConvertsAndVerifies() throws Exception {
    execute(tpch());
    boolean isWhole = System.getProperty("example", usualExample()).equals("whole");
    List<Path> files = isWhole ? files() : List.of(EXAMPLE.resolve("benchmarks.sql"));
    List<String> scripts = new ArrayList<>();
    for (Path file : files) {
      scripts.add(Files.readString(file));
    }
    // No TPC-H query needs another, so they need not wait for each other.
    execute(isWhole ? scripts : statements(scripts.get(0)));

    Conversion.Result result = new ProjectDrafts(dir).convert(files);

    assertThat(result.views())
        .extracting(DraftedView::name)
        .isEqualTo(
            isWhole ? List.of("lineitem", "orders", "customer", "part") : List.of("lineitem"));
    assertThat(verified(result)).isEqualTo(isWhole ? 20 : 5);
  }

  @Test
  void keepsTheEnginesOwnMeaning() throws Exception {
    execute(
        List.of(
            "CREATE TABLE shops AS SELECT * FROM (VALUES (1, 'Oslo'), (2, NULL), (3, 'a\\b''c')) AS t (id, city)",
            """
            CREATE TABLE sales AS SELECT shop, CAST(units AS BIGINT) AS units, CAST(price AS DECIMAL(9, 2)) AS price, CAST(sold AS DATE) AS sold
            FROM (VALUES (1, 7, 1.00, '2024-01-07'), (1, -2, 1.01, '2024-01-08'), (2, 3, 2.50, '2024-02-29'), (3, 4, -0.75, '2024-03-01'),
              (9, 5, 4.99, '2024-03-03'), (NULL, 1, NULL, NULL)) AS t (shop, units, price, sold)
            """));
    String script =
        """
        CREATE TABLE numbers AS SELECT shop, sum(units) / count(*) AS a, max(units) / 2 AS b, avg(price) AS c, round(avg(price), 2) AS d,
          sum(CAST(price AS INTEGER)) AS e, sum(price) / 3 AS f, -min(units) * (0.5 - 1) AS g FROM sales GROUP BY 1;
        CREATE TABLE matched AS SELECT concat(city, '!') AS label, extract(dow FROM sold) AS weekday, 'all' AS scope, count(*) AS a,
          max(greatest(price, 2)) AS price, count(*) FILTER (WHERE city LIKE 'a\\b%') AS slashed FROM sales JOIN shops ON shop = id GROUP BY 1, 2;
        CREATE TABLE unmatched AS SELECT upper(city) AS shop, count(DISTINCT shop) AS n FROM shops RIGHT JOIN sales ON id = shop AND id < 3
          WHERE sold > current_date - INTERVAL '90' YEAR AND units NOT IN (3, 8) GROUP BY 1;
        CREATE TABLE dearest AS SELECT count(*) AS n, max(price) AS top FROM sales GROUP BY shop ORDER BY 2 DESC LIMIT 2;
        """;
    execute(statements(script));

    Conversion.Result result =
        new ProjectDrafts(dir)
            .convert(List.of(Files.writeString(scratch.resolve("old.sql"), script)));

    assertThat(verified(result)).isEqualTo(4);
    assertThat(result.views().get(0).replacements().get(1).notes())
        .singleElement()
        .asString()
        .contains("'shop': 2");
  }

  @Test
  void aJoinedValueCountsOnceForEachJoinedRow() throws Exception {
    execute(
        List.of(
            "CREATE TABLE owners AS SELECT * FROM (VALUES (1, 100), (2, 7)) AS t (id, credit)",
            "CREATE TABLE visits AS SELECT * FROM (VALUES (1, 2), (1, 3), (2, 5)) AS t (owner_id, hours)"));
    String script =
        """
        CREATE TABLE credits AS SELECT sum(credit) AS total, sum(credit) + 1 AS more, max(credit) AS top,
          sum(credit * hours) AS weighted, count(credit) + sum(hours) AS mixed FROM visits JOIN owners ON owner_id = id
        """;
    execute(List.of(script));

    Conversion.Result result =
        new ProjectDrafts(dir)
            .convert(List.of(Files.writeString(scratch.resolve("old.sql"), script)));

    assertThat(verified(result)).isEqualTo(1);
    assertThat(List.of(result.views().get(0).yaml().split("- name: ", -1)))
        .filteredOn(entry -> entry.contains("per: source"))
        .map(entry -> entry.lines().findFirst().orElseThrow())
        .containsExactly("total", "mixed");
  }

  int verified(Conversion.Result result) {
    assertThat(result.refused()).isEmpty();
    var rules = new TableVerifier.Rules(1e-10, false, 3);
    List<TableCheck.Request> requests = new ArrayList<>();
    for (DraftedView view : result.views()) {
      view.replacements()
          .forEach(
              it ->
                  requests.add(
                      new TableCheck.Request(
                          view.name(), it.rollup(), null, Map.of(), List.of(), "", rules)));
    }
    try (OpenProject project =
        new OpenProject(
            dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC())) {
      assertThat(
              requests.parallelStream()
                  .map(it -> project.tableCheck().run(it, Identity.unverified("root")).comparison())
                  .toList())
          .allMatch(verdict -> verdict.equal() && verdict.rows().equal() > 0);
    }
    return requests.size();
  }

  private static List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(EXAMPLE)) {
      return files.sorted().toList();
    }
  }

  static List<String> statements(String script) {
    return Stream.of(script.split(";")).filter(sql -> !sql.isBlank()).toList();
  }

  /** Statements that load a thousand order lines, among them some that Q5 asks for. */
  private List<String> tpch() throws Exception {
    TpchGenerator.writeAll(0.001, scratch);
    List<String> tables =
        List.of("lineitem", "orders", "customer", "supplier", "part", "nation", "region");
    List<String> loads = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      for (String table : tables) {
        statement.execute(
            "CREATE TABLE %s AS FROM read_parquet('%s/**/*.parquet', hive_partitioning = false)"
                .formatted(table, scratch.resolve(table)));
      }
      statement.execute(
          """
          DELETE FROM lineitem WHERE l_orderkey > 800 AND (l_orderkey, l_suppkey) NOT IN
            (SELECT o_orderkey, s_suppkey FROM orders JOIN customer ON o_custkey = c_custkey JOIN supplier ON c_nationkey = s_nationkey);
          DELETE FROM orders WHERE o_orderkey NOT IN (SELECT l_orderkey FROM lineitem);
          UPDATE nation SET n_regionkey = 2 WHERE n_nationkey % 2 = 0
          """);
      for (String table : tables) {
        try (ResultSet rows = statement.executeQuery("FROM " + table)) {
          loads.add(load(table, rows));
        }
      }
    }
    return loads;
  }

  /** One string for each row, since Trino is slow to plan many values. */
  private static String load(String table, ResultSet rows) throws SQLException {
    ResultSetMetaData about = rows.getMetaData();
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 1; i <= about.getColumnCount(); i++) {
      columns.add(
          "CAST(split_part(line, '|', %d) AS %s) AS %s"
              .formatted(i, about.getColumnTypeName(i), about.getColumnName(i)));
    }
    StringJoiner lines = new StringJoiner("'), ('", "('", "')");
    while (rows.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 1; i <= about.getColumnCount(); i++) {
        line.add(rows.getString(i));
      }
      lines.add(line.toString());
    }
    return "CREATE TABLE %s AS SELECT %s FROM (VALUES %s) AS t (line)"
        .formatted(table, columns, lines);
  }
}
