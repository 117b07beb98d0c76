package dev.quern.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dashboard measurements that share one server on the embedded engine. */
record EmbeddedMeasures(
    QuernServer server,
    Contender baseline,
    Dashboard dashboard,
    InterleavedRunner runner,
    Scorecard card) {
  private static final int MISSES_PER_ROUND = 2;

  void againstBaseline() throws Exception {
    List<Timings> one =
        card.show("Routed", runner.oneClient(dashboard::next, server.pgjdbc(), baseline));
    card.atMost(
        "Routed through pgjdbc / the limit, p50 ms", one.get(0).p50(), one.get(1).p50(), 1.3);
    List<Timings> many =
        card.show("Routed", runner.manyClients(dashboard::next, server.pgjdbc(), baseline));
    card.atLeast(
        "Routed through pgjdbc / the limit, queries/s of 16 clients",
        many.get(0).perSecond(),
        many.get(1).perSecond(),
        0.7);
  }

  void overHttp() throws Exception {
    card.show("Routed", runner.oneClient(dashboard::next, server.http(), baseline));
    card.show("Routed", runner.manyClients(dashboard::next, server.http(), baseline));
  }

  void againstBase(double scale) throws Exception {
    List<Timings> times =
        card.show("Routed and base", runner.oneClient(dashboard::next, server.pgjdbc(), base()));
    card.atLeast(
        "Base tables / routed, p50 ms (target for scale " + (scale < 10 ? 1 : 10) + ")",
        times.get(1).p50(),
        times.get(0).p50(),
        scale < 10 ? 100 : 500);
  }

  /** Times the tiles whose queries are split into parts that are routed apart. */
  void splitQueries() throws Exception {
    server.refresh(BusinessView.SECOND_FACT, "auto");
    againstBase("Two facts", dashboard::twoFacts);
    againstBase("Year on year", dashboard::yearOnYear);
  }

  private void againstBase(String tile, Supplier<TileQuery> questions) throws Exception {
    card.note(tile + ". Routes: " + server.routes(List.of(questions.get())));
    runner.warmUp(questions, server.pgjdbc());
    List<Timings> times = card.show(tile, runner.oneClient(questions, server.pgjdbc(), base()));
    card.atLeast(
        tile + ": base tables / routed, p50 ms", times.get(1).p50(), times.get(0).p50(), 100);
  }

  private Contender base() {
    return server
        .pgjdbc("Quern, pgjdbc, base tables", "quern.cache = off", "quern.materializations = off")
        .slow();
  }

  void newShapes() throws Exception {
    runner.warmUp(dashboard::newShape, server.pgjdbc(), runner.warmUpQueries() / 10, Duration.ZERO);
    List<Timings> times =
        card.show(
            "Shapes never seen", runner.oneClient(dashboard::newShape, server.pgjdbc(), baseline));
    card.atMost(
        "A shape never seen / the limit, p50 ms", times.get(0).p50(), times.get(1).p50(), 5);
  }

  void misses() throws Exception {
    List<Timings> times =
        card.show(
            "Misses", runner.run(1, MISSES_PER_ROUND, dashboard::miss, server.pgjdbc(), baseline));
    card.atMost(
        "A miss / the same SQL on the engine, p50 ms",
        times.get(0).p50(),
        times.get(1).p50(),
        1.05);
  }

  /** PostgreSQL gets a table for each tile's answer, and need not even sort it. */
  void cached() throws Exception {
    List<TileQuery> tiles = dashboard.load();
    try (ScratchDatabase postgres = ScratchDatabase.require(Engine.POSTGRES)) {
      for (int i = 0; i < tiles.size(); i++) {
        postgres.execute(
            "CREATE TABLE tile_" + i + " AS " + values(runner.reference().answer(tiles.get(i))),
            "VACUUM ANALYZE tile_" + i);
      }
      Contender stored =
          new Contender(
              "PostgreSQL, pgjdbc, stored result",
              () -> new JdbcClient(postgres.connect()),
              tile -> "SELECT * FROM tile_" + tiles.indexOf(tile));
      Contender cached = server.pgjdbc("Quern, pgjdbc, cached");
      Supplier<TileQuery> again = Iterators.cycle(tiles)::next;
      runner.warmUp(again, cached, runner.warmUpQueries(), runner.duration().dividedBy(2));
      List<Timings> times = card.show("Cached", runner.oneClient(again, cached, stored));
      card.atMost(
          "Cached / PostgreSQL reading the stored result, p50 ms",
          times.get(0).p50(),
          times.get(1).p50(),
          1);
    }
  }

  private static String values(List<List<@Nullable Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(EmbeddedMeasures::literal).collect(joining(", ", "(", ")")))
        .collect(joining(", ", "VALUES ", ""));
  }

  private static String literal(@Nullable Object value) {
    if (value instanceof Double) {
      return value + "::float8";
    }
    if (value == null || value instanceof Number) {
      return String.valueOf(value);
    }
    return (value instanceof String ? "'" : "DATE '") + value + "'";
  }

  /** Each full refresh of all rollups is followed by as many queries with none running. */
  void duringRefresh() throws Exception {
    ExecutorService background = Executors.newSingleThreadExecutor();
    try (LoadGenerator busy = new LoadGenerator(server.pgjdbc().named("During a full refresh"), 1);
        LoadGenerator idle = new LoadGenerator(server.pgjdbc().named("Idle"), 1)) {
      long end = System.nanoTime() + runner.duration().toNanos();
      do {
        Future<?> refresh =
            background.submit(
                () -> {
                  server.refresh("sales", "full");
                  return null;
                });
        int loads = 0;
        do {
          busy.run(dashboard.load());
          loads++;
        } while (!refresh.isDone());
        refresh.get();
        idle.run(InterleavedRunner.draw(dashboard::next, loads * Dashboard.TILES));
      } while (System.nanoTime() < end);
      List<Timings> times =
          card.show(
              "Routed, pgjdbc",
              List.of(busy.finish(runner.reference()), idle.finish(runner.reference())));
      card.atMost(
          "During a full refresh / idle, p99 ms", times.get(0).p99(), times.get(1).p99(), 5);
    } finally {
      background.shutdownNow();
    }
  }
}
