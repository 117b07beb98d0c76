package dev.quern.server.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.Work;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WatchedWarehouseTest {
  @Test
  void inheritsNoDefaultMethodThatWouldHideAnEnginesOwn() {
    assertThat(WatchedSession.class.getMethods())
        .noneMatch(method -> method.getDeclaringClass() == Session.class);
    assertThat(WatchedWarehouse.class.getMethods())
        .noneMatch(method -> method.getDeclaringClass() == Warehouse.class);
  }

  @Test
  void wakesAThreadThatWaitsForAnotherAndLetsItOpenNoSession(@TempDir Path dir) {
    try (var warehouse =
        new WatchedWarehouse(
            WarehouseConfig.embedded().inspect(dir), (purpose, code) -> {}, Clock.systemUTC())) {
      assertThatThrownBy(
              () ->
                  warehouse.within(
                      Duration.ofMillis(10),
                      new Cancellation(),
                      deadline -> {
                        while (!Thread.currentThread().isInterrupted()) {
                          LockSupport.park();
                        }
                        return deadline.inSession(
                            warehouse,
                            new Work(Work.Purpose.QUERY, "shop", "ana"),
                            session -> session);
                      }))
          .isInstanceOfSatisfying(
              QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TIMEOUT));
      assertThat(Thread.interrupted()).isFalse();
      assertThat(warehouse.health().check().state()).isEqualTo(Availability.State.UP);
    }
  }
}
