package dev.quern.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A project of many views against one of ten, each view with two rollups. The projects are kept
 * between runs, as building their rollups is slow, and Quern checks that they are still current.
 */
record ManyViews(Tpch tpch, int views, long seed, InterleavedRunner runner, Scorecard card) {
  static final double SCALE = 0.01;
  private static final int FEW = 10;
  private static final List<SalesRollup> ROLLUPS = List.of(SalesRollup.MARKET, SalesRollup.TRADE);

  void measure() throws Exception {
    card.heading(views + " views against " + FEW + ", scale " + SCALE);
    Path smallProject = built(FEW);
    Path largeProject = built(views);
    Dashboard dashboard = new Dashboard(seed);
    Supplier<TileQuery> tiles =
        () ->
            Stream.generate(dashboard::next)
                .filter(tile -> ROLLUPS.contains(tile.rollup()))
                .findFirst()
                .orElseThrow();
    try (QuernServer small = new QuernServer(smallProject);
        QuernServer large = new QuernServer(largeProject)) {
      Contender few = spread(small, FEW, FEW);
      Contender some = spread(large, views, FEW);
      Contender all = spread(large, views, views);
      runner.warmUp(tiles, few);
      runner.warmUp(tiles, all, some);
      large.routes(IntStream.range(0, views).mapToObj(i -> tiles.get().on(name(i))).toList());
      small.routes(IntStream.range(0, FEW).mapToObj(i -> tiles.get().on(name(i))).toList());
      List<Timings> times = card.show("Routed, pgjdbc", runner.oneClient(tiles, few, some, all));
      String versus = views + " views / " + FEW + ", ";
      card.atMost(
          versus + "p50 ms, asking ten of them", times.get(1).p50(), times.get(0).p50(), 1.2);
      card.atMost(
          versus + "p50 ms, asking all of them", times.get(2).p50(), times.get(0).p50(), 1.2);
      double linear = (double) views / FEW;
      card.atMost(
          versus + "start-up ms",
          (double) large.startUp().toMillis(),
          (double) small.startUp().toMillis(),
          linear);
      card.atMost(
          versus + "resident MB", large.residentMegabytes(), small.residentMegabytes(), linear);
      card.atMost(
          versus + "live heap MB", large.liveHeapMegabytes(), small.liveHeapMegabytes(), linear);
    }
  }

  /** Sends each question to one of the first {@code asked} views, at random. */
  private Contender spread(QuernServer server, int of, int asked) {
    Random random = new Random(seed);
    return new Contender(
        "Asking " + asked + " of " + of + " views",
        server.pgjdbc().connect(),
        question -> question.on(name(random.nextInt(asked))).forQuern());
  }

  private Path built(int count) throws IOException, InterruptedException {
    String view = SalesRollup.view(ROLLUPS, "tpch.");
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < count; i++) {
      // A filter that keeps every row, so that no two views can share a rollup or a plan.
      files.put(name(i), view + "filter: l_orderkey > " + (-1 - i) + "\n");
    }
    Path project = QuernServer.project(Tpch.HOME.resolve("views-" + count), tpch, files);
    try (QuernServer server = new QuernServer(project)) {
      for (String name : files.keySet()) {
        server.refresh(name, "auto");
      }
      card.note(count + " views have " + server.rollupSizes().size() + " built materializations.");
    }
    return project;
  }

  private static String name(int view) {
    return "sales_" + view;
  }
}
