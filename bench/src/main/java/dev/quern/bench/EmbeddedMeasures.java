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

/** The measures that one server on the embedded engine can serve. */
record EmbeddedMeasures(
    QuernServer server, Contender limit, Dashboard dashboard, Race race, Scorecard card) {
  private static final int MISSES_PER_ROUND = 2;

  void againstLimit() throws Exception {
    List<Timings> one =
        card.show("Routed", race.oneClient(dashboard::next, server.pgjdbc(), limit));
    card.atMost(
        "Routed through pgjdbc / the limit, p50 ms", one.get(0).p50(), one.get(1).p50(), 1.3);
    List<Timings> many =
        card.show("Routed", race.manyClients(dashboard::next, server.pgjdbc(), limit));
    card.atLeast(
        "Routed through pgjdbc / the limit, queries/s of 16 clients",
        many.get(0).perSecond(),
        many.get(1).perSecond(),
        0.7);
  }

  void overHttp() throws Exception {
    card.show("Routed", race.oneClient(dashboard::next, server.http(), limit));
    card.show("Routed", race.manyClients(dashboard::next, server.http(), limit));
  }

  void againstBase(double scale) throws Exception {
    Contender base =
        server.pgjdbc(
            "Quern, pgjdbc, base tables", "quern.cache = off", "quern.materializations = off");
    List<Timings> times =
        card.show("Routed and base", race.oneClient(dashboard::next, server.pgjdbc(), base.slow()));
    card.atLeast(
        "Base tables / routed, p50 ms (target for scale " + (scale < 10 ? 1 : 10) + ")",
        times.get(1).p50(),
        times.get(0).p50(),
        scale < 10 ? 100 : 500);
  }

  void newShapes() throws Exception {
    race.warmUp(dashboard::newShape, server.pgjdbc(), race.warmUpQueries() / 10, Duration.ZERO);
    List<Timings> times =
        card.show("Shapes never seen", race.oneClient(dashboard::newShape, server.pgjdbc(), limit));
    card.atMost(
        "A shape never seen / the limit, p50 ms", times.get(0).p50(), times.get(1).p50(), 5);
  }

  void misses() throws Exception {
    List<Timings> times =
        card.show("Misses", race.run(1, MISSES_PER_ROUND, dashboard::miss, server.pgjdbc(), limit));
    card.atMost(
        "A miss / the same SQL on the engine, p50 ms",
        times.get(0).p50(),
        times.get(1).p50(),
        1.05);
  }

  /** PostgreSQL gets a table for each tile's answer, and need not even sort it. */
  void cached() throws Exception {
    List<Question> tiles = Race.draw(dashboard::next, Dashboard.TILES);
    try (ScratchDatabase postgres = ScratchDatabase.require(Engine.POSTGRES)) {
      for (int i = 0; i < tiles.size(); i++) {
        postgres.execute(
            "CREATE TABLE tile_" + i + " AS " + values(race.reference().answer(tiles.get(i))),
            "VACUUM ANALYZE tile_" + i);
      }
      Contender stored =
          new Contender(
              "PostgreSQL, pgjdbc, stored result",
              () -> new JdbcClient(postgres.connect()),
              tile -> "SELECT * FROM tile_" + tiles.indexOf(tile));
      Contender cached = server.pgjdbc("Quern, pgjdbc, cached");
      Supplier<Question> again = Iterators.cycle(tiles)::next;
      race.warmUp(again, cached, race.warmUpQueries(), race.duration().dividedBy(2));
      List<Timings> times = card.show("Cached", race.oneClient(again, cached, stored));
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
    try (Lane busy = new Lane(server.pgjdbc().named("During a full refresh"), 1);
        Lane idle = new Lane(server.pgjdbc().named("Idle"), 1)) {
      long end = System.nanoTime() + race.duration().toNanos();
      do {
        Future<?> refresh =
            background.submit(
                () -> {
                  server.refresh("sales", "full");
                  return null;
                });
        int loads = 0;
        do {
          busy.run(Race.draw(dashboard::next, Dashboard.TILES));
          loads++;
        } while (!refresh.isDone());
        refresh.get();
        idle.run(Race.draw(dashboard::next, loads * Dashboard.TILES));
      } while (System.nanoTime() < end);
      List<Timings> times =
          card.show(
              "Routed, pgjdbc",
              List.of(busy.finish(race.reference()), idle.finish(race.reference())));
      card.atMost(
          "During a full refresh / idle, p99 ms", times.get(0).p99(), times.get(1).p99(), 5);
    } finally {
      background.shutdownNow();
    }
  }
}
