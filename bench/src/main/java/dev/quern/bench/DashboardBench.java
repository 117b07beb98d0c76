package dev.quern.bench;

import dev.quern.testing.Engine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dashboard",
    showDefaultValues = true,
    description = "Time a 12-tile dashboard on the packaged server against baselines and targets.")
final class DashboardBench implements Callable<Integer> {
  /** The parts run in this order, since a refresh replaces the tables that the baseline copied. */
  private enum Part {
    LIMIT,
    HTTP,
    BASE,
    SPLIT,
    SHAPES,
    MISS,
    CACHED,
    REFRESH,
    TRINO,
    CUBE,
    VIEWS
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Any of ${COMPLETION-CANDIDATES}.")
  private Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(names = "--scale", description = "Of TPC-H on the embedded engine.")
  private double scale = 1;

  @Option(
      names = "--warehouse-scale",
      description = "Of TPC-H on Trino and PostgreSQL. The rollups hardly grow with it.")
  private double warehouseScale = 0.05;

  @Option(names = "--views", description = "How many views the large project has.")
  private int views = 1000;

  @Option(
      names = "--seconds",
      description = "The least time for each measure, and for each server's warm-up.")
  private double seconds = 8;

  @Option(
      names = "--warm-up",
      description = "The least number of queries in each server's warm-up.")
  private int warmUp = 10_000;

  @Option(names = "--seed", description = "Of the filter values.")
  private long seed = 1;

  private final Scorecard card = new Scorecard();

  @Override
  public Integer call() throws Exception {
    System.out.printf(
        "%d cores, %s %s, Java %s. Default freshness and checks; advisor off; result cache off unless said.%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.version());
    Set<Part> chosen = EnumSet.copyOf(parts);
    requireServer(chosen, Part.CACHED, Engine.POSTGRES);
    requireServer(chosen, Part.TRINO, Engine.TRINO);
    requireServer(chosen, Part.CUBE, Engine.POSTGRES);
    if (chosen.contains(Part.CUBE) && !CubeServer.canBeInstalled()) {
      chosen.remove(Part.CUBE);
      card.leftOut(Part.CUBE.name(), "npm is missing");
    }
    try {
      Set<Part> embedded = EnumSet.range(Part.LIMIT, Part.REFRESH);
      embedded.retainAll(chosen);
      if (!embedded.isEmpty()) {
        embedded(embedded);
      }
      if (chosen.contains(Part.TRINO) || chosen.contains(Part.CUBE)) {
        warehouses(chosen);
      }
      if (chosen.contains(Part.VIEWS)) {
        Tpch tpch = Tpch.at(ManyViews.SCALE);
        try (ReferenceAnswers reference = new ReferenceAnswers(tpch)) {
          new ManyViews(tpch, views, seed, runner(reference), card).measure();
        }
      }
    } finally {
      card.printVerdicts();
    }
    return 0;
  }

  private void requireServer(Set<Part> chosen, Part part, Engine engine) {
    String variable = "QUERN_TEST_" + engine;
    if (System.getenv().getOrDefault(variable, "").isEmpty() && chosen.remove(part)) {
      card.leftOut(part.name(), variable + " is not set");
    }
  }

  private void embedded(Set<Part> chosen) throws Exception {
    card.heading("The embedded engine, scale " + scale);
    Tpch tpch = Tpch.at(scale);
    Map<String, String> files = new HashMap<>(BusinessView.FILES);
    files.put("sales", SalesRollup.view(SalesRollup.DECLARED, "tpch."));
    Path project = QuernServer.project(Tpch.scratch("dashboard"), tpch, files);
    Dashboard dashboard = new Dashboard(seed);
    try (ReferenceAnswers reference = new ReferenceAnswers(tpch);
        QuernServer server = new QuernServer(project)) {
      InterleavedRunner runner = runner(reference);
      server.refresh("sales", "auto");
      runner.warmUp(dashboard::next, server.http(), server.pgjdbc());
      card.note(server.describe(dashboard.load()));
      try (DirectBaseline baseline = new DirectBaseline(server, project)) {
        runner.warmUp(dashboard::next, baseline.contender(), warmUp / 10, Duration.ZERO);
        EmbeddedMeasures measures =
            new EmbeddedMeasures(server, baseline.contender(), dashboard, runner, card);
        for (Part part : chosen) {
          switch (part) {
            case LIMIT -> measures.againstBaseline();
            case HTTP -> measures.overHttp();
            case BASE -> measures.againstBase(scale);
            case SPLIT -> measures.splitQueries();
            case SHAPES -> measures.newShapes();
            case MISS -> measures.misses();
            case CACHED -> measures.cached();
            case REFRESH -> measures.duringRefresh();
            case TRINO, CUBE, VIEWS ->
                throw new IllegalArgumentException(part + " has a server of its own");
          }
        }
      }
    }
  }

  private void warehouses(Set<Part> chosen) throws Exception {
    Tpch tpch = Tpch.at(warehouseScale);
    try (ReferenceAnswers reference = new ReferenceAnswers(tpch)) {
      WarehouseMeasures measures =
          new WarehouseMeasures(tpch, warehouseScale, seed, runner(reference), card);
      if (chosen.contains(Part.TRINO)) {
        measures.againstHandBuilt();
      }
      if (chosen.contains(Part.CUBE)) {
        measures.againstCube();
      }
    }
  }

  private InterleavedRunner runner(ReferenceAnswers reference) {
    return new InterleavedRunner(reference, Duration.ofMillis(Math.round(seconds * 1000)), warmUp);
  }
}
