package dev.quern.materializer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.materializer.refresh.runs.RefreshRequest;
import dev.quern.materializer.serving.CacheValidator;
import dev.quern.materializer.serving.ReadOptions.Materializations;
import dev.quern.materializer.serving.Reading;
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
        shop.materializer.fillLocalTier();
        assertThat(shop.ask(Shop.BY_REGION).tier()).isEqualTo(Tier.WAREHOUSE);
        assertThat(shop.materializer.localBytes()).isZero();
      }
    }
  }

  @Test
  void aReceiptOutlivesTheRefreshOfAnotherViewButNotOfItsOwn() {
    try (var shop = open("refresh: manual\nmax_staleness: 10s\n", Shop.DECLARED)) {
      shop.write("views/other.yaml", Shop.DECLARED);
      shop.reload();
      CacheValidator receipt;
      try (Reading reading = shop.read(Shop.SOLD, Materializations.ALLOWED)) {
        receipt = reading.receipt().orElseThrow();
      }
      shop.materializer.refresh("other", RefreshRequest.AUTO);
      assertThat(shop.materializer.renew(receipt)).isPresent();
      shop.refresh();
      assertThat(shop.materializer.renew(receipt)).isEmpty();
    }
  }
}
