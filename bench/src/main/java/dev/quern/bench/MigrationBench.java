package dev.quern.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.math.Quantiles;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.verification.Verdict;
import dev.quern.migration.comparison.TableCheck;
import dev.quern.migration.comparison.TableVerdict;
import dev.quern.migration.comparison.TableVerifier;
import dev.quern.model.access.Identity;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.measure.DeclaredRollups;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.migration.ProjectDrafts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "migration",
    description = "Time the refresh of the converted example against overwriting its tables.")
final class MigrationBench implements Callable<Integer> {
  private static final Path EXAMPLE = Path.of("examples/migration/gold");

  /** Each load adds as many orders as TPC-H's own refresh does at scale 1. */
  private static final int NEW_ORDERS = 1_500;

  @Option(names = "--scale")
  private double scale = 1;

  @Option(names = "--rounds", description = "Timed loads.")
  private int rounds = 5;

  @Option(names = "--warm-up", description = "Loads before those.")
  private int warmUp = 2;

  @Override
  public Integer call() throws Exception {
    Tpch tpch = Tpch.at(scale);
    Path dir = project(tpch);
    List<Path> scripts = scripts();
    new ProjectDrafts(dir).convert(scripts);
    try (var gold = new GoldTables(scripts, dir.resolve("data"));
        var quern = QuernServer.inProcess(dir, Clock.systemUTC())) {
      refresh(quern);
      List<Double> overwrites = new ArrayList<>();
      List<Double> refreshes = new ArrayList<>();
      List<RefreshRun> runs = new ArrayList<>();
      for (int round = -warmUp; round < rounds; round++) {
        load(tpch, dir, warmUp + round + 1);
        long start = System.nanoTime();
        List<RefreshRun> latest = refresh(quern);
        long between = System.nanoTime();
        gold.overwrite();
        if (round >= 0) {
          overwrites.add((System.nanoTime() - between) / 1e6);
          refreshes.add((between - start) / 1e6);
          runs.addAll(latest);
        }
      }
      print(runs);
      var card = new Scorecard();
      card.atMost(
          "Refresh against overwriting %d tables, ms".formatted(gold.names().size()),
          Quantiles.median().compute(refreshes),
          Quantiles.median().compute(overwrites),
          0.1);
      card.printVerdicts();
      requireEqual(quern, gold.names());
      card.note("Each rollup equals its view, and each view the tables that it replaces.");
    }
    return 0;
  }

  /** Links the data into folders of its own, so that the loads leave the generated data alone. */
  private static Path project(Tpch tpch) throws IOException {
    Path dir = Tpch.scratch("migration");
    Files.writeString(dir.resolve("quern.yaml"), "refresh: manual\nadvisor: {mode: off}\n");
    try (Stream<Path> files = Files.walk(tpch.dir())) {
      for (Path file : files.filter(each -> each.toString().endsWith(".parquet")).toList()) {
        Path link = dir.resolve("data").resolve(tpch.dir().relativize(file));
        Files.createDirectories(requireNonNull(link.getParent()));
        Files.createLink(link, file);
      }
    }
    return dir;
  }

  private static List<Path> scripts() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLE)) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }

  /** Adds copies of the latest orders and their lines, under new keys. */
  private static void load(Tpch tpch, Path dir, int number) {
    String copy =
        "COPY (SELECT * REPLACE (%1$s + %2$d AS %1$s) FROM %3$s WHERE %1$s IN (FROM latest)) TO %4$s";
    long shift = number * 100_000_000L;
    Function<String, String> file =
        table -> Tpch.quote(dir.resolve("data/%s/load-%d.parquet".formatted(table, number)));
    Tpch.run(
        "CREATE TABLE latest AS SELECT o_orderkey FROM %s ORDER BY o_orderdate DESC, o_orderkey LIMIT %d"
            .formatted(tpch.table("orders"), NEW_ORDERS),
        copy.formatted("o_orderkey", shift, tpch.table("orders"), file.apply("orders")),
        copy.formatted("l_orderkey", shift, tpch.table("lineitem"), file.apply("lineitem")));
  }

  private static List<RefreshRun> refresh(OpenProject quern) {
    List<RefreshRun> runs = new ArrayList<>();
    for (MetricView view : quern.project().lastLoaded().views().all()) {
      runs.addAll(quern.materializer().refresh().refresh(view.name(), RefreshRequest.AUTO));
    }
    checkState(runs.stream().allMatch(run -> run.failure() == null), runs);
    return runs;
  }

  private static void requireEqual(OpenProject quern, Set<TableName> tables) {
    TableCheck check = quern.tableCheck();
    var rules = new TableVerifier.Rules(1e-10, false, 3);
    Set<TableName> unchecked = new HashSet<>(tables);
    for (MetricView view : quern.project().lastLoaded().views().all()) {
      for (Verdict verdict : quern.materializer().refresh().verify(view.name())) {
        checkState(verdict.outcome() == Verdict.Outcome.EQUAL, verdict);
      }
      Set<String> rollups = DeclaredRollups.of(view).keySet();
      for (TableName table : tables) {
        if (rollups.contains(table.lastPart())) {
          var request =
              new TableCheck.Request(
                  view.name(), table.toString(), null, Map.of(), List.of(), "", rules);
          TableVerdict verdict = check.run(request, Identity.unverified("bench")).comparison();
          checkState(verdict.equal(), verdict);
          unchecked.remove(table);
        }
      }
    }
    checkState(unchecked.isEmpty(), "No rollup replaces %s", unchecked);
  }

  private static void print(List<RefreshRun> runs) {
    System.out.println("| Rollup | Strategy | Median | Last reason |\n|---|---|--:|---|");
    ListMultimap<String, RefreshRun> byRollup =
        Multimaps.index(runs, run -> run.view() + "." + run.materialization());
    for (String name : byRollup.keySet()) {
      List<RefreshRun> own = byRollup.get(name);
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %,.0f ms | %s |%n",
          name,
          RefreshBench.strategies(own.stream()),
          Quantiles.median().compute(own.stream().map(run -> run.duration().toMillis()).toList()),
          own.get(own.size() - 1).reason());
    }
  }
}
