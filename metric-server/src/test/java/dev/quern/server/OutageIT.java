package dev.quern.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.server.FaultyLink.State;
import dev.quern.server.ServerProcess.Reply;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server on a PostgreSQL that comes and goes. */
@Tag("engine")
@Timeout(120)
class OutageIT {
  private static final String TOTAL = "SELECT MEASURE(total) FROM shop";

  private ScratchDatabase database;
  private FaultyLink link;
  private Shop shop;
  private String warehouse;

  @BeforeEach
  void setUp(@TempDir Path dir) throws IOException {
    database = ScratchDatabase.on(Engine.POSTGRES);
    database.execute(
        "CREATE TABLE orders (id int, day date, channel text, amount numeric(8, 2))",
        "INSERT INTO orders VALUES (1, '2024-01-05', 'web', 10.50), (2, '2024-01-06', 'shop', 20)",
        "CREATE TABLE returns AS SELECT * FROM orders WHERE id = 1");
    int port = URI.create(database.config().connection().url().replace("jdbc:", "")).getPort();
    link = new FaultyLink(port);
    warehouse = database.yaml().replace(":" + port + "/", ":" + link.port() + "/");
    shop = new Shop(dir);
    shop.write("views/shop.yaml", Shop.VIEW);
    configure("connect_timeout: 3s", "query_timeout: 1m");
  }

  @AfterEach
  void tearDown() throws IOException {
    if (link != null) {
      link.close();
      database.close();
    }
  }

  @Test
  void ridesOutALostConnection() throws Exception {
    try (ServerProcess server = ServerProcess.ready(shop.dir())) {
      assertThat(server.post("/views/shop/refresh", "").status()).isEqualTo(200);

      link.set(State.CUT);
      shop.write("views/shop.yaml", Shop.VIEW.replace("a small shop", "a shop"));
      assertUnavailable(server.sql(TOTAL));
      assertUnavailable(server.post("/views/shop/refresh", ""));
      shop.write("views/returns.yaml", Shop.VIEW.replace("source: orders", "source: returns"));
      assertUnavailable(server.sql("SELECT MEASURE(total) FROM returns"));
      assertOutageShows(server);
      assertThat(server.get("/views").at("/views")).hasSize(1);
      assertThat(server.get("/q/metrics").text())
          .contains("quern_warehouse_errors_total{code=\"WAREHOUSE_UNAVAILABLE\"");

      link.set(State.OPEN);
      assertRecovers(server);
      assertThat(server.sql("SELECT MEASURE(total) FROM returns").text("/rows/0/0"))
          .isEqualTo("10.5");
    }
  }

  @Test
  void timesOutAFreshnessCheckThatHangs() throws Exception {
    configure("connect_timeout: 1h", "query_timeout: 3s");
    try (ServerProcess server = ServerProcess.ready(shop.dir())) {
      assertThat(server.post("/views/shop/refresh", "").status()).isEqualTo(200);

      link.set(State.STALLED);
      Reply reply = server.sql(TOTAL);
      assertThat(reply.status()).isEqualTo(503);
      assertThat(reply.text("/error/code")).isEqualTo("TIMEOUT");
      shop.write("views/returns.yaml", Shop.VIEW.replace("source: orders", "source: returns"));
      assertOutageShows(server);
      assertThat(server.get("/views/shop").status()).isEqualTo(200);

      link.set(State.OPEN);
      assertRecovers(server);
    }
  }

  @Test
  void startsWithoutItsWarehouseAndKeepsItsMaterializations() throws Exception {
    try (ServerProcess server = ServerProcess.ready(shop.dir())) {
      assertThat(server.post("/views/shop/refresh", "").status()).isEqualTo(200);
    }

    link.set(State.STALLED);
    try (ServerProcess server = ServerProcess.ready(shop.dir())) {
      assertUnavailable(server.sql(TOTAL));
      link.set(State.CUT);
      assertUnavailable(server.get("/views"));
      assertUnavailable(server.get("/views/shop"));
      assertUnavailable(server.get("/materializations"));
      assertOutageShows(server);
      assertThat(ServerProcess.run("status", "--url", "http://127.0.0.1:" + server.port()))
          .contains("The warehouse has been down since");
      assertThat(ServerProcess.run("validate", shop.dir().toString()).lines())
          .singleElement()
          .asString()
          .contains("the warehouse is unreachable");
      try (var second = new ServerProcess(shop.dir(), ServerProcess.freePort())) {
        assertThat(second.exitStatus()).isEqualTo(1);
        assertThat(second.log()).contains("in use by another process");
      }

      link.set(State.OPEN);
      assertRecovers(server);
    }
  }

  private void configure(String connection, String setting) {
    shop.write(
        "quern.yaml",
        warehouse.replace("}", ", " + connection + "}")
            + "refresh: manual\nmax_staleness: 0s\nadvisor: {mode: 'off'}\n"
            + setting);
  }

  private static void assertUnavailable(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(503);
  }

  private static void assertOutageShows(ServerProcess server) throws Exception {
    Reply status = server.get("/status");
    assertThat(status.text("/warehouse/state")).isIn("down", "slow");
    assertThat(status.at("/faults")).isEmpty();
    assertThat(status.at("/broken_views")).isEmpty();
    assertThat(server.get("/q/metrics").text()).contains("quern_warehouse_up 0");
    assertThat(server.get("/q/health/ready").status()).isEqualTo(200);
  }

  /** Scrapes ask nothing of the warehouse, so the server has to notice by itself. */
  private static void assertRecovers(ServerProcess server) throws Exception {
    await(() -> server.get("/q/metrics").text().contains("quern_warehouse_up 1"));
    await(() -> !server.get("/status").at("/loading").asBoolean());
    Reply reply = server.sql(TOTAL);
    assertThat(reply.text("/rows/0/0")).as(reply.text()).isEqualTo("30.5");
    assertThat(reply.text("/routes/0/kind")).isEqualTo("rollup");
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }
}
