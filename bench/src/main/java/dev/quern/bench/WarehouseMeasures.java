package dev.quern.bench;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Quern on Trino and on PostgreSQL, against what a team would otherwise run there. */
record WarehouseMeasures(
    Tpch tpch, double scale, long seed, InterleavedRunner runner, Scorecard card) {
  void againstHandBuilt() throws Exception {
    card.heading("Trino with Iceberg, scale " + scale);
    Dashboard dashboard = new Dashboard(seed);
    try (ScratchDatabase trino = ScratchDatabase.require(Engine.TRINO)) {
      WarehouseTables.loadIceberg(trino, scale);
      SalesRollup.DECLARED.forEach(rollup -> trino.execute(rollup.buildByHand()));
      Contender byHand =
          new Contender(
                  "Hand-built aggregate, Trino JDBC",
                  () -> new JdbcClient(trino.connect()),
                  TileQuery::byHand)
              .slow();
      try (QuernServer server = serve(trino)) {
        warmUp(server, server.pgjdbc(), dashboard);
        runner.warmUp(dashboard::next, byHand, runner.warmUpQueries() / 50, runner.duration());
        List<Timings> times =
            card.show("Trino", runner.oneClient(dashboard::next, server.pgjdbc(), byHand));
        card.atLeast(
            "Hand-built aggregate on Trino / Quern, p50 ms",
            times.get(1).p50(),
            times.get(0).p50(),
            20);
      }
    }
  }

  void againstCube() throws Exception {
    card.heading("PostgreSQL, scale " + scale);
    Dashboard dashboard = new Dashboard(seed);
    try (ScratchDatabase postgres = ScratchDatabase.require(Engine.POSTGRES)) {
      WarehouseTables.loadPostgres(postgres, tpch);
      try (CubeServer cube = new CubeServer(postgres);
          QuernServer server = serve(postgres)) {
        cube.buildRollups(dashboard.load());
        runner.warmUp(dashboard::next, cube.http(), runner.warmUpQueries() / 5, runner.duration());
        warmUp(server, server.http(), dashboard);
        card.note(
            "Cube's SQL for every tile reads a rollup. It runs without Cube Store, and is not the latest version.");
        List<Timings> one =
            card.show(
                "New filter values", runner.oneClient(dashboard::next, server.http(), cube.http()));
        card.atLeast("Cube / Quern over HTTP, p50 ms", one.get(1).p50(), one.get(0).p50(), 3);
        List<Timings> many =
            card.show(
                "New filter values",
                runner.manyClients(dashboard::next, server.http(), cube.http()));
        card.atLeast(
            "Quern / Cube over HTTP, queries/s of 16 clients",
            many.get(0).perSecond(),
            many.get(1).perSecond(),
            5);
      }
    }
  }

  private static QuernServer serve(ScratchDatabase warehouse)
      throws IOException, InterruptedException {
    return new QuernServer(
        QuernServer.project(
            Tpch.scratch("dashboard-warehouse"),
            warehouse.yaml(),
            Map.of("sales", SalesRollup.view(SalesRollup.DECLARED, ""))));
  }

  /**
   * Without the local tier each query goes to the warehouse, so a full warm-up would take too long.
   */
  private void warmUp(QuernServer server, Contender quern, Dashboard dashboard) throws Exception {
    server.refresh("sales", "auto");
    runner.warmUp(dashboard::next, quern.slow(), 3 * Dashboard.TILES, Duration.ofSeconds(3));
    Map<String, Integer> routes = server.routes(dashboard.load());
    boolean isLocal = routes.keySet().stream().allMatch(route -> route.endsWith("local"));
    runner.warmUp(
        dashboard::next, quern, runner.warmUpQueries() / (isLocal ? 1 : 20), runner.duration());
    card.note(server.describe(dashboard.load()));
  }
}
