package dev.quern.server.demo;

import static dev.quern.server.client.JsonText.cell;
import static dev.quern.server.terminal.Quantities.count;
import static dev.quern.server.terminal.Quantities.millis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.client.ApiClient;
import dev.quern.server.client.ListText;
import dev.quern.server.demo.Replay.Timings;
import dev.quern.server.terminal.Progress;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TextTable;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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

  Walkthrough(URI url, int pgPort, DemoFolder folder, StepPrinter printer) {
    this.pgPort = pgPort;
    this.url = url;
    this.server = new ApiClient(url, Map.of(), () -> null);
    this.replay = new Replay(server);
    this.folder = folder;
    this.printer = printer;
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
    printer.show(
        new TextTable<>(before)
            .text("tile", Timings::title)
            .number("time", tile -> millis(tile.median()))
            .text("route", Timings::routes)
            .lines());
    printer.say(
        "Median of %s loads over HTTP, each for another region and year, with the result cache off."
            .formatted(Replay.TIMED_LOADS));
  }

  /** Waits until every tile has a rollup, or for far longer than building them could take. */
  private void awaitAdvisor(Duration baseLoad) {
    Instant deadline = Instant.now().plusSeconds(30).plus(baseLoad.multipliedBy(30));
    long served = 0;
    try (Progress progress = printer.progress("Tiles with a rollup", DemoTile.DASHBOARD.size())) {
      while (served < DemoTile.DASHBOARD.size() && Instant.now().isBefore(deadline)) {
        LockSupport.parkNanos(POLL.toNanos());
        long now = DemoTile.DASHBOARD.stream().filter(this::hasRollup).count();
        progress.advance(now - served);
        served = now;
      }
    }
    printer.show(
        new TextTable<>(server.get("/materializations").path("materializations"))
            .text("rollup", cell("{name}"))
            .number("rows", cell("{rows:count}"))
            .text("grouped by", cell("{dimensions:list}"))
            .lines());
    printer.say("They serve " + served + " of " + count(DemoTile.DASHBOARD.size(), "tile") + ".");
  }

  private boolean hasRollup(DemoTile tile) {
    JsonNode plan = server.post("/explain", Map.of("sql", tile.sql(0)));
    return plan.at("/routes/0/materialization").isTextual();
  }

  private record Change(String title, Duration before, String from, Duration after, String to) {}

  private void showAfter(List<Timings> before, List<Timings> after) {
    List<Change> changes = new ArrayList<>();
    int rows = 0;
    for (int i = 0; i < before.size(); i++) {
      Timings base = before.get(i);
      Timings routed = after.get(i);
      for (int load = 0; load < Replay.TIMED_LOADS; load++) {
        rows += routed.answers().get(load).requireSameRowsAs(base.answers().get(load));
      }
      changes.add(
          new Change(base.title(), base.median(), base.routes(), routed.median(), routed.routes()));
    }
    changes.add(new Change("All tiles", total(before), "", total(after), ""));
    printer.show(
        new TextTable<>(changes)
            .text("tile", Change::title)
            .number("before", change -> millis(change.before()))
            .text("route", Change::from)
            .number("after", change -> millis(change.after()))
            .text("route", Change::to)
            .number("speed-up", change -> speedUp(change.before(), change.after()))
            .lines());
    printer.say(
        "All " + count(rows, "row") + " equal those from the base tables (doubles to 1e-9).");
  }

  private void addFile(long linesBefore) {
    // Left running, the server would refresh by itself, and there would be nothing to show.
    server.post("/pause", Map.of());
    try {
      printer.say("Added " + folder.addLateFile() + "; refreshing.");
    } catch (IOException e) {
      throw new QuernException(ErrorCode.STORAGE_FAILURE, "cannot add the file: " + e, e);
    }
    JsonNode runs = server.post("/views/sales/refresh", Map.of()).path("runs");
    server.post("/resume", Map.of());
    printer.show(ListText.refreshes(runs));
    long added = countLines() - linesBefore;
    if (added <= 0) {
      throw new QuernException(
          ErrorCode.INTERNAL, "WRONG ANSWER, which is a bug in Quern: the new file is not counted");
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
