package dev.quern.materializer;

import static java.util.concurrent.CompletableFuture.allOf;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.connector.postgres.version.CaptureScripts;
import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.refresh.runs.RefreshRun;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers on a captured PostgreSQL that commit, out of order, while refreshes run. */
@Tag("engine")
class ConcurrentWritersTest {
  private static final int WRITERS = 3;
  private static final int REFRESHES = 12;

  private final AtomicBoolean done = new AtomicBoolean();

  @Test
  void noCommitIsMissedOrAppliedTwice(@TempDir Path dir) throws SQLException {
    try (var database = ScratchDatabase.on(Engine.POSTGRES)) {
      database.execute(
          "CREATE TABLE customers AS SELECT n AS id, 'r' || n AS region FROM generate_series(0, 3) n",
          "CREATE TABLE orders (id serial, ordered_on date, customer_id int, channel text, amount numeric(9, 2))",
          CaptureScripts.installSql(),
          CaptureScripts.captureSql("orders"),
          CaptureScripts.captureSql("customers"));
      try (var shop = new Shop(dir, Shop.MANUAL + database.yaml(), Shop.DECLARED);
          Connection late = database.connect();
          Statement statement = late.createStatement()) {
        shop.refresh();
        late.setAutoCommit(false);
        List<RefreshRun> runs = new ArrayList<>();
        CompletableFuture<Void> writers = startWriters(database);
        try {
          for (int i = 0; i < REFRESHES; i++) {
            statement.execute(insert(WRITERS, i));
            runs.addAll(shop.materializer.refresh().refresh("shop", RefreshRequest.INCREMENTAL));
            if (i % 3 == 2) {
              late.commit();
            }
          }
        } finally {
          done.set(true);
          writers.join();
        }
        runs.addAll(shop.materializer.refresh().refresh("shop", RefreshRequest.INCREMENTAL));

        assertThat(runs).allMatch(run -> run.failure() == null);
        assertThat(runs)
            .extracting(RefreshRun::strategy)
            .contains(RefreshStrategy.DELTA)
            .doesNotContain(RefreshStrategy.FULL);
        shop.assertRoutedAndRight(Shop.BY_REGION);
        shop.assertRoutedAndRight(Shop.SOLD);
      }
    }
  }

  private CompletableFuture<Void> startWriters(ScratchDatabase database) {
    return allOf(
        IntStream.range(0, WRITERS)
            .mapToObj(id -> runAsync(() -> write(database, id), job -> new Thread(job).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Each writer keeps to one customer, so that none waits for another. */
  private void write(ScratchDatabase database, int customer) {
    var random = new Random(customer);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      while (!done.get()) {
        String some =
            " WHERE customer_id = %d AND id %% 9 = %d".formatted(customer, random.nextInt(9));
        statement.execute(
            switch (random.nextInt(8)) {
              case 0 -> "DELETE FROM orders" + some;
              case 1, 2 -> "UPDATE orders SET amount = amount + 1, channel = 'shop'" + some;
              case 3 ->
                  "UPDATE customers SET region = 'r%d' WHERE id = %d"
                      .formatted(random.nextInt(3), customer);
              default -> insert(customer, random.nextInt(50));
            });
        statement.execute("SELECT pg_sleep(0.005)");
        switch (random.nextInt(8)) {
          case 0 -> connection.rollback();
          case 1, 2 -> connection.commit();
          default -> {}
        }
      }
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String insert(int customer, int amount) {
    return "INSERT INTO orders VALUES (DEFAULT, DATE '2024-01-01' + %d, %d, 'web', %d)"
        .formatted(amount, customer, amount);
  }
}
