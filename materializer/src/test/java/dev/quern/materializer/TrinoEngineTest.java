package dev.quern.materializer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.history.usage.Balance;
import dev.quern.materializer.refresh.runs.RefreshStrategy;
import dev.quern.testing.Engine;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Work.Purpose;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrinoEngineTest extends RemoteEngineContract {
  @Override
  Engine engine() {
    return Engine.TRINO;
  }

  @Override
  String series(int first, int last) {
    return "UNNEST(sequence(%d, %d)) AS t(n)".formatted(first, last);
  }

  @Test
  void cpuTimeAndBytesScannedAreAttributed() {
    database.execute(
        "INSERT INTO orders SELECT id + 100 * n, ordered_on, customer_id, channel, amount FROM orders, "
            + series(1, 2000));
    try (var shop = open(Shop.MANUAL, Shop.DECLARED)) {
      shop.askMetered(Shop.BY_REGION);
      Cost onSource =
          shop.materializer.history().usage().views().get(0).balance().cost(Purpose.QUERY);
      shop.refresh();
      shop.askMetered(Shop.BY_REGION);

      Balance summary = shop.materializer.history().usage().materializations().get(0).balance();
      assertThat(List.of(onSource, summary.cost(Purpose.REFRESH)))
          .allSatisfy(
              cost -> {
                assertThat(cost.cpu()).isPositive();
                assertThat(cost.bytesScanned()).isPositive();
              });
      assertThat(summary.cost(Purpose.QUERY).bytesScanned())
          .isPositive()
          .isLessThan(onSource.bytesScanned());
    }
  }

  @Test
  void aViewIsRefreshedByItsFingerprints() {
    database.execute("CREATE VIEW all_orders AS SELECT * FROM orders");
    try (var shop =
        open(Shop.MANUAL, Shop.DECLARED.replace("source: orders", "source: all_orders"))) {
      shop.refresh();
      database.execute("UPDATE orders SET amount = amount + 1 WHERE id = 3");
      assertThat(shop.refresh().strategy()).isEqualTo(RefreshStrategy.PARTITION);
      shop.assertRoutedAndRight(Shop.BY_REGION);
    }
  }
}
