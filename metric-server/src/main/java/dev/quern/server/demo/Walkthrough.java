package dev.quern.server.demo;

import static dev.quern.server.terminal.Quantities.count;
import static dev.quern.server.terminal.Quantities.millis;
import static dev.quern.server.terminal.TextTable.number;
import static dev.quern.server.terminal.TextTable.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.client.ApiClient;
import dev.quern.server.client.ListText;
import dev.quern.server.demo.Replay.Timings;
import dev.quern.server.terminal.Progress;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TextTable;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Runs the demo's steps through the same HTTP API that any client uses. */
final class Walkthrough {
  private static final String COUNT_LINES = "SELECT MEASURE(lines) FROM sales";
  private static final String QUERY_TO_TRY =
      "SELECT nation, MEASURE(revenue) FROM sales WHERE ship_year = 1997 GROUP BY ALL ORDER BY 2 DESC LIMIT 5";
  private static final Duration POLL = Duration.ofMillis(500);

  private final URI url;
  private final int pgPort;
  private final ApiClient server;
  private final Replay replay;
  private final DemoFolder folder;
  private final StepPrinter printer;
  private final Clock clock;

  Walkthrough(URI url, int pgPort, DemoFolder folder, StepPrinter printer, Clock clock) {
    this.pgPort = pgPort;
    this.url = url;
    this.server = new ApiClient(url);
    this.replay = new Replay(server);
    this.folder = folder;
    this.printer = printer;
    this.clock = clock;
  }

  void run() {
    // Otherwise the advisor would act in the middle of the first measurement.
    server.post("/pause", Map.of());
    long lines = countLines();
    printer.heading("A dashboard on " + count(lines, "order line") + ", with the advisor paused");
    List<Timings> before = replay();
    showBefore(before);

    printer.heading("The advisor resumes, reads the query history and builds rollups unasked");
    server.post("/resume", Map.of());
    awaitAdvisor(total(before));

    printer.heading("The same dashboard, with no query changed");
    showAfter(before, replay());

    printer.heading("A new file arrives");
    addFile(lines);

    printer.heading("Serving at " + url + " until Ctrl-C. Try:");
    printer.say(
        """

        In a browser, the console: %1$s/
        curl -s %2$s -H 'Content-Type: application/json' -d '{"sql": "%3$s"}'

        ./quern query --url %1$s "%3$s"

        psql -h %4$s -p %5$d -U demo quern -c "%3$s"

        In a BI tool, as any user: jdbc:postgresql://%4$s:%5$d/quern
        """
            .formatted(url, server.address("/sql"), QUERY_TO_TRY, url.getHost(), pgPort));
  }

  private List<Timings> replay() {
    try (Progress progress = printer.progress("Replaying", Replay.STEPS)) {
      return replay.run(progress);
    }
  }

  private void showBefore(List<Timings> before) {
    TextTable table = new TextTable(text("tile"), number("time"), text("route"));
    before.forEach(tile -> table.add(tile.tile().title(), millis(tile.median()), tile.routes()));
    printer.show(table);
    printer.say(
        "Median of %s loads over HTTP, each for another region and year, with the result cache off."
            .formatted(Replay.TIMED_LOADS));
  }

  /** Waits until every tile has a rollup, or for far longer than building them could take. */
  private void awaitAdvisor(Duration baseLoad) {
    Instant deadline = clock.instant().plusSeconds(30).plus(baseLoad.multipliedBy(30));
    long served = 0;
    try (Progress progress = printer.progress("Tiles with a rollup", DemoTile.DASHBOARD.size())) {
      while (served < DemoTile.DASHBOARD.size() && clock.instant().isBefore(deadline)) {
        LockSupport.parkNanos(POLL.toNanos());
        long now = DemoTile.DASHBOARD.stream().filter(this::hasRollup).count();
        progress.advance(now - served);
        served = now;
      }
    }
    TextTable table = new TextTable(text("rollup"), number("rows"), text("grouped by"));
    for (JsonNode rollup : server.get("/materializations").path("materializations")) {
      table.add(
          rollup.path("name").asText(),
          count(rollup.path("rows").asLong()),
          ListText.names(rollup.path("dimensions")));
    }
    printer.show(table);
    printer.say("They serve " + served + " of " + count(DemoTile.DASHBOARD.size(), "tile") + ".");
  }

  private boolean hasRollup(DemoTile tile) {
    return server
        .post("/explain", Map.of("sql", tile.sql(0)))
        .at("/routes/0/materialization")
        .isTextual();
  }

  private void showAfter(List<Timings> before, List<Timings> after) {
    TextTable table =
        new TextTable(
            text("tile"),
            number("before"),
            text("route"),
            number("after"),
            text("route"),
            number("speed-up"));
    int rows = 0;
    for (int i = 0; i < before.size(); i++) {
      Timings base = before.get(i);
      Timings routed = after.get(i);
      for (int load = 0; load < Replay.TIMED_LOADS; load++) {
        rows += routed.answers().get(load).requireSameRowsAs(base.answers().get(load));
      }
      table.add(
          base.tile().title(),
          millis(base.median()),
          base.routes(),
          millis(routed.median()),
          routed.routes(),
          speedUp(base.median(), routed.median()));
    }
    table.add(
        "All tiles",
        millis(total(before)),
        "",
        millis(total(after)),
        "",
        speedUp(total(before), total(after)));
    printer.show(table);
    printer.say(
        "All " + count(rows, "row") + " equal those from the base tables (doubles to 1e-9).");
  }

  private void addFile(long linesBefore) {
    // Left running, the server would refresh by itself, and there would be nothing to show.
    server.post("/pause", Map.of());
    try {
      printer.say("Added " + folder.addLateFile() + "; refreshing.");
    } catch (IOException e) {
      throw new DemoException("cannot add the file: " + e, e);
    }
    JsonNode runs = server.post("/views/sales/refresh", Map.of()).path("runs");
    server.post("/resume", Map.of());
    printer.show(ListText.refreshes(runs));
    long added = countLines() - linesBefore;
    if (added <= 0) {
      throw new DemoException("WRONG ANSWER, which is a bug in Quern: the new file is not counted");
    }
    for (DemoTile tile : DemoTile.DASHBOARD) {
      replay.routed(tile.sql(0)).requireSameRowsAs(replay.fromBaseTables(tile.sql(0)));
    }
    printer.say("With " + count(added, "new line") + ", every tile again equals the base tables.");
  }

  private long countLines() {
    return replay.fromBaseTables(COUNT_LINES).answer().at("/rows/0/0").asLong();
  }

  private static Duration total(List<Timings> tiles) {
    return tiles.stream().map(Timings::median).reduce(Duration.ZERO, Duration::plus);
  }

  private static String speedUp(Duration before, Duration after) {
    return Quantities.tenths((double) before.toNanos() / after.toNanos()) + "x";
  }
}
