package dev.quern.materializer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.serving.CacheValidator;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.RoutingOptions.Materializations;
import dev.quern.rewriter.routing.Tier;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmbeddedEngineTest extends EngineContract {
  @Override
  String warehouse() {
    return "";
  }

  @Override
  void addOrders(Shop shop, int firstId, int count) {
    shop.writeOrders("from" + firstId, firstId, count);
  }

  @Test
  void theLocalTierKeepsToItsBudget() {
    for (String budget : List.of("off", "1KB")) {
      try (var shop = open(Shop.MANUAL + "local_tier: " + budget + "\n", Shop.DECLARED)) {
        shop.refresh();
        shop.ask(Shop.BY_REGION);
        shop.ask(Shop.BY_REGION);
        shop.materializer.localTier().fill();
        assertThat(shop.ask(Shop.BY_REGION).tier()).isEqualTo(Tier.WAREHOUSE);
        assertThat(shop.materializer.localTier().bytes()).isZero();
      }
    }
  }

  @Test
  void aReceiptOutlivesTheRefreshOfAnotherViewButNotOfItsOwn() {
    try (var shop = open("refresh: manual\nmax_staleness: 10s\n", Shop.DECLARED)) {
      shop.write("views/other.yaml", Shop.DECLARED);
      shop.reload();
      CacheValidator validator;
      try (RoutedStatement reading = shop.read(Shop.SOLD, Materializations.ALLOWED)) {
        validator = reading.validator().orElseThrow();
      }
      shop.materializer.refresh().refresh("other", RefreshRequest.AUTO);
      assertThat(shop.materializer.serving().revalidate(validator)).isPresent();
      shop.refresh();
      assertThat(shop.materializer.serving().revalidate(validator)).isEmpty();
    }
  }
}
