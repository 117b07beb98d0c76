package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.math.Quantiles;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.testing.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "refresh",
    description = "Time the refresh after each kind of change against a rebuild.")
final class RefreshBench implements Callable<Integer> {
  @Option(
      names = "--engine",
      description =
          "duckdb, or trino or postgres as QUERN_TEST_TRINO and QUERN_TEST_POSTGRES name them.")
  private Engine engine = Engine.DUCKDB;

  @Option(names = "--scale")
  private double scale = 1;

  @Option(names = "--rounds", description = "Timed rounds of each change.")
  private int rounds = 7;

  @Option(names = "--warm-up", description = "Rounds before those.")
  private int warmUp = 3;

  @Option(names = "--only", description = "Just the changes whose name holds this.")
  private String only = "";

  @Override
  public Integer call() throws Exception {
    try (TpchSources sources = sources();
        RefreshProject sales = new RefreshProject("refresh", sources)) {
      System.out.println(
          "| Change | Strategy | Refresh | Rebuild | Ratio |\n|---|---|--:|--:|--:|");
      for (Map.Entry<String, IntConsumer> change : sources.changes().entrySet()) {
        if (change.getKey().contains(only)) {
          sources.reset();
          measure(change.getKey(), change.getValue(), sales);
        }
      }
    }
    return 0;
  }

  private TpchSources sources() throws Exception {
    return switch (engine) {
      case DUCKDB -> new FileSources(Tpch.at(scale));
      case TRINO -> new IcebergSources(scale);
      case POSTGRES -> new PostgresSources(Tpch.at(scale));
    };
  }

  private void measure(String name, IntConsumer change, RefreshProject sales) {
    List<RefreshProject.Timed> refreshes = new ArrayList<>();
    List<RefreshProject.Timed> rebuilds = new ArrayList<>();
    for (int round = 0; round < warmUp + rounds; round++) {
      change.accept(round);
      refreshes.add(sales.refresh(RefreshRequest.AUTO));
      if (round == warmUp + rounds - 1) {
        sales.requireEqualToSource();
      }
      rebuilds.add(sales.refresh(RefreshRequest.FULL));
    }

    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %,.0f ms | %,.0f ms | %.1fx |%n",
        name,
        strategies(refreshes.stream().skip(warmUp).map(RefreshProject.Timed::run)),
        median(refreshes),
        median(rebuilds),
        median(rebuilds) / median(refreshes));
  }

  static String strategies(Stream<RefreshRun> runs) {
    return runs.map(run -> run.strategy().name().toLowerCase(Locale.ROOT))
        .distinct()
        .collect(joining(", "));
  }

  private double median(List<RefreshProject.Timed> runs) {
    return Quantiles.median()
        .compute(runs.stream().skip(warmUp).map(RefreshProject.Timed::millis).toList());
  }
}
