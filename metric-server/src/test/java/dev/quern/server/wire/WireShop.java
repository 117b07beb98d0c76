package dev.quern.server.wire;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.backend.Backend;
import dev.quern.bi.wire.PgServer;
import dev.quern.bi.wire.WireLimits;
import dev.quern.bi.wire.WireOptions;
import dev.quern.history.HistoryEntry;
import dev.quern.server.Shop;
import dev.quern.server.boot.OpenProject;
import dev.quern.server.metrics.StatementLog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The shop, with a thousand numbers beside it, served over the protocol in this process. */
final class WireShop implements AutoCloseable {
  /** Would run for hours. */
  static final String ENDLESS =
      "WITH t AS (SELECT n FROM numbers GROUP BY 1) SELECT max(a.n * b.n + c.n * d.n) FROM t a, t b, t c, t d";

  static final String MILLION_ROWS =
      "WITH t AS (SELECT n FROM numbers GROUP BY 1) SELECT a.n, b.n, repeat('x', 50) FROM t a, t b";

  final Shop shop;
  final OpenProject project;
  final PgServer server;

  WireShop(Path dir) throws IOException {
    this(dir, UnaryOperator.identity(), UnaryOperator.identity());
  }

  WireShop(Path dir, UnaryOperator<WireOptions> options, UnaryOperator<Backend> backend)
      throws IOException {
    shop = Shop.in(dir);
    shop.write(
        "data/numbers.csv",
        IntStream.range(0, 1_000).mapToObj(n -> n + "\n").collect(joining("", "n\n", "")));
    shop.write(
        "views/numbers.yaml",
        "source: numbers\ndimensions: [{name: n, expr: n}]\nmeasures: [{name: many, expr: COUNT(1)}]\n");
    project =
        new OpenProject(dir, new SimpleMeterRegistry(), StatementLog.Scope.NONE, Clock.systemUTC());

    server =
        PgServer.start(
            options.apply(
                new WireOptions(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    null,
                    WireLimits.DEFAULT)),
            backend.apply(
                new ViewBackend(
                    project.queries(),
                    ZoneOffset.UTC,
                    ViewBackend::trust,
                    new DisconnectAuditor(project.audit()))),
            project.systemCatalog());
  }

  Connection connect(String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + server.port() + "/quern?user=ana&" + options);
  }

  /** Waits until the latest query in the history is this one, which it is once it has ended. */
  HistoryEntry awaitEnd(String sql) throws InterruptedException {
    while (true) {
      Optional<HistoryEntry> latest =
          project.materializer().history().latest(1).stream()
              .filter(entry -> entry.sql().equals(sql))
              .findFirst();
      if (latest.isPresent()) {
        return latest.get();
      }
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    server.close();
    project.close();
  }
}
