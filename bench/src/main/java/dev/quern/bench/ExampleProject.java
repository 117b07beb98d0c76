package dev.quern.bench;

import dev.quern.history.QueryRecord;
import dev.quern.history.auditlog.Actor;
import dev.quern.materializer.MaterializerServices;
import dev.quern.model.access.Requester;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.query.QueryRequest;
import dev.quern.warehouse.Cost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The example's sales view over TPC-H, served in this process, with a clock that can skip ahead.
 */
final class ExampleProject implements AutoCloseable {
  private static final int RUN_ONE_IN = 25;

  private final AtomicReference<Duration> skipped = new AtomicReference<>(Duration.ZERO);
  private final OpenProject project;
  private int onSource;
  private Duration lastOnSource = Duration.ZERO;

  ExampleProject(Tpch tpch, String settings) throws IOException {
    Path dir = Tpch.scratch("example");
    Files.writeString(dir.resolve("quern.yaml"), settings);
    Files.copy(
        Path.of("examples/tpch/views/sales.yaml"),
        Files.createDirectories(dir.resolve("views")).resolve("sales.yaml"));
    Files.createSymbolicLink(
        Files.createDirectories(dir.resolve("data")).resolve("tpch"), tpch.dir());
    InstantSource time = this::now;
    project = QuernServer.inProcess(dir, time.withZone(ZoneOffset.UTC));
  }

  MaterializerServices materializer() {
    return project.materializer();
  }

  /**
   * Runs a query with the result cache off. Of those that read the source, only some are run, and
   * the others are recorded with the time of the last that was.
   */
  List<ServedRoute> ask(String sql) {
    List<ServedRoute> routes = route(sql);
    boolean isRouted = routes.stream().allMatch(served -> served.route().candidate() != null);
    if (!isRouted && onSource++ % RUN_ONE_IN != 0) {
      record(sql, routes, lastOnSource);
      return routes;
    }
    long start = System.nanoTime();
    routes = project.queries().answer(request(sql)).header().routes();
    lastOnSource = isRouted ? lastOnSource : Duration.ofNanos(System.nanoTime() - start);
    return routes;
  }

  /** Adds a query to the history without running it. */
  void record(String sql, List<ServedRoute> routes, Duration time) {
    var asked =
        new QueryRecord.Submission("0", now(), "bench", new Actor("bench", "bench", null), sql);
    materializer()
        .history()
        .record(new QueryRecord(asked, routes, time, 1, false, Cost.of(time), null));
  }

  List<ServedRoute> route(String sql) {
    return project.queries().explain(request(sql)).routes();
  }

  private Instant now() {
    return Instant.now().plus(skipped.get());
  }

  void skip(Duration time) {
    skipped.updateAndGet(time::plus);
  }

  private static QueryRequest request(String sql) {
    return QueryRequest.of(
        sql,
        List.of(),
        new QueryRequest.Settings(ZoneOffset.UTC, false, true),
        Requester.unverified("bench"),
        null);
  }

  @Override
  public void close() {
    project.close();
  }
}
