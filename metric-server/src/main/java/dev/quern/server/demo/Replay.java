package dev.quern.server.demo;

import static java.util.stream.Collectors.joining;

import dev.quern.server.client.ApiClient;
import dev.quern.server.terminal.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Loads the dashboard over HTTP, one tile at a time and with the result cache off. Every replay
 * does the same warm-up and then times the same queries, so any two can be compared.
 */
final class Replay {
  static final int TIMED_LOADS = 5;

  /** The number of warm-up loads that read no data, and let the JIT compile the server. */
  private static final int DRY_LOADS = 100;

  /** The warm-up is one pass of dry loads, and then one real load. */
  private static final int WARM_UP_PASSES = 2;

  static final int STEPS = (WARM_UP_PASSES + TIMED_LOADS) * DemoTile.DASHBOARD.size();

  /** The timed answers to one tile. */
  record Timings(String title, List<TimedAnswer> answers) {
    Duration median() {
      return answers.stream().map(TimedAnswer::time).sorted().toList().get(answers.size() / 2);
    }

    String routes() {
      return answers.stream().map(TimedAnswer::route).distinct().collect(joining(", "));
    }
  }

  private final ApiClient server;

  Replay(ApiClient server) {
    this.server = server;
  }

  List<Timings> run(Progress progress) {
    warmUp(progress);
    List<Timings> timings =
        DemoTile.DASHBOARD.stream()
            .map(tile -> new Timings(tile.title(), new ArrayList<>()))
            .toList();
    for (int load = 0; load < TIMED_LOADS; load++) {
      Iterator<TimedAnswer> answers = load(load, progress).iterator();
      timings.forEach(tile -> tile.answers().add(answers.next()));
    }
    return timings;
  }

  /** Runs a query on whichever route the server chooses. */
  TimedAnswer routed(String sql) {
    return ask(sql, Map.of("sql", sql, "cache", false));
  }

  TimedAnswer fromBaseTables(String sql) {
    return ask(sql, Map.of("sql", sql, "cache", false, "materializations", false));
  }

  private void warmUp(Progress progress) {
    for (DemoTile tile : DemoTile.DASHBOARD) {
      for (int load = 0; load < DRY_LOADS; load++) {
        server.post("/explain", Map.of("sql", tile.sql(untimed(load))));
        routed("SELECT " + load);
      }
      progress.advance(1);
    }
    load(untimed(0), progress);
  }

  /** Returns the number of a load whose filter values no timed load uses. */
  private static int untimed(int load) {
    return TIMED_LOADS + load % (DemoTile.DISTINCT_LOADS - TIMED_LOADS);
  }

  private List<TimedAnswer> load(int load, Progress progress) {
    List<TimedAnswer> answers = new ArrayList<>();
    for (DemoTile tile : DemoTile.DASHBOARD) {
      answers.add(routed(tile.sql(load)));
      progress.advance(1);
    }
    return answers;
  }

  private TimedAnswer ask(String sql, Map<String, ?> request) {
    long start = System.nanoTime();
    var answer = server.post("/sql", request);
    return new TimedAnswer(sql, answer, Duration.ofNanos(System.nanoTime() - start));
  }
}
