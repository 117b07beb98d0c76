package dev.quern.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.ServerProcess.Reply;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CrashIT {
  private static final String TOTAL = "SELECT MEASURE(total) FROM shop";

  @Test
  @Timeout(120)
  void historyAndMaterializationsSurviveAKill(@TempDir Path dir) throws Exception {
    Shop shop = Shop.in(dir);
    try (ServerProcess server = ServerProcess.ready(dir)) {
      server.post("/views/shop/refresh", "");
      server.sql(TOTAL);
      assertThat(server.get("/history").at("/queries")).hasSize(1);
    }
    shop.write("data/orders/second.csv", Shop.HEADER + "5,2024-03-01,web,100.00\n");

    try (ServerProcess server = ServerProcess.ready(dir)) {
      assertThat(server.get("/history").text("/queries/0/sql")).isEqualTo(TOTAL);
      assertThat(server.sql(TOTAL).text("/rows/0/0")).isEqualTo("135.75");
      assertThat(server.post("/views/shop/refresh", "").text("/runs/0/strategy"))
          .isEqualTo("delta");
      Reply routed = server.sql(TOTAL);
      assertThat(routed.text("/routes/0/kind")).isEqualTo("rollup");
      assertThat(routed.text("/rows/0/0")).isEqualTo("135.75");
    }
  }

  /** Three kills unless {@code -Dkills} says otherwise. */
  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void noKillLeavesAWrongAnswerOrAnOrphan(@TempDir Path dir) throws Exception {
    var random = new Random(Long.getLong("seed", 7));
    var sales = new ChangingSales(dir, random);
    try (ServerProcess server = ServerProcess.ready(dir)) {
      refresh(server, "full");
    }
    int tablesOfOneBuild = countStoredTables(dir);

    Map<String, Integer> routes = new TreeMap<>();
    for (int kills = 0; kills < Integer.getInteger("kills", 3); kills++) {
      try (ServerProcess server = ServerProcess.ready(dir)) {
        check(server, sales, routes);
        System.out.println("Right after " + kills + " kills; routes so far: " + routes);
        sales.change();
        // Whatever the last kill left is refreshed from, and the next refresh is cut short.
        long began = System.nanoTime();
        refresh(server, "incremental");
        long took = System.nanoTime() - began;
        check(server, sales, routes);
        killWhileRefreshing(server, sales, (long) (random.nextDouble() * took / 2));
      }
    }

    try (ServerProcess server = ServerProcess.ready(dir)) {
      check(server, sales, routes);
      refresh(server, "full");
      check(server, sales, routes);
    }
    ServerProcess.ready(dir).close();
    assertThat(countStoredTables(dir)).isEqualTo(tablesOfOneBuild);
    assertThat(routes).containsKeys("exact", "rollup");
  }

  private static void killWhileRefreshing(ServerProcess server, ChangingSales sales, long nanos)
      throws Exception {
    sales.change();
    var refreshing =
        new FutureTask<>(
            () -> {
              // The kill ends this with an IOException.
              for (int run = 0; ; run++) {
                server.post("/views/sales/refresh", mode(run % 2 == 0 ? "incremental" : "full"));
              }
            });
    new Thread(refreshing).start();
    TimeUnit.NANOSECONDS.sleep(nanos);
    sales.change();
    TimeUnit.NANOSECONDS.sleep(nanos);
    assertThat(refreshing).isNotDone();
    server.close();
    assertThat(refreshing).failsWithin(1, TimeUnit.MINUTES);
  }

  private static void check(ServerProcess server, ChangingSales sales, Map<String, Integer> routes)
      throws Exception {
    for (var answer : sales.answers().entrySet()) {
      Reply reply = server.sql(answer.getKey());
      List<String> rows = new ArrayList<>();
      reply.at("/rows").forEach(row -> rows.add(row.toString()));
      assertThat(rows).as(reply.text()).containsExactlyInAnyOrderElementsOf(answer.getValue());
      routes.merge(reply.text("/routes/0/kind"), 1, Integer::sum);
    }
  }

  private static void refresh(ServerProcess server, String mode)
      throws IOException, InterruptedException {
    Reply reply = server.post("/views/sales/refresh", mode(mode));
    JsonNode runs = reply.at("/runs");
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    assertThat(runs).as(reply.text()).hasSize(3);
  }

  private static String mode(String mode) {
    return "{\"mode\": \"" + mode + "\"}";
  }

  private static int countStoredTables(Path dir) {
    try (Warehouse warehouse = WarehouseConfig.embedded().open(dir, 0);
        Session session = warehouse.open(Work.background(Work.Purpose.AUDIT, "sales"))) {
      return session.storedTables().size();
    }
  }
}
