package dev.quern.materializer.serving.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.state.Lease;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateConfig;
import dev.quern.state.StateDatabase;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.config.ConnectionConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class LeaseTest {
  private static final MaterializationRow ROW =
      MaterializationRow.unbuilt(
          new MaterializationKey("shop", "daily"), Origin.DECLARED, "{}", "f", Instant.EPOCH);

  @Test
  void onlyItsHolderInItsTermCanWrite() {
    try (ScratchDatabase database = ScratchDatabase.on(Engine.POSTGRES)) {
      ConnectionConfig connection = database.config().connection();
      var config =
          new StateConfig(
              connection.url(),
              connection.queries(),
              database.config().schema(),
              Duration.ofHours(1),
              null);
      try (StateDatabase state = StateDatabase.shared(config);
          Lease first = new Lease(config);
          Lease second = new Lease(config)) {
        first.keep("http://first");
        second.keep("http://second");
        assertThat(second.term()).isEmpty();
        assertThat(second.otherHolder()).contains("http://first");
        long term = first.term().orElseThrow();
        MaterializationStore store =
            new MaterializationStore(state).fenced(db -> first.fence(db, term));
        store.insert(ROW);

        // The holder still believes in it, and nobody has taken it.
        database.execute("UPDATE " + config.schema() + ".lease SET expires_at = 0");
        assertRefused(store);
        first.keep("http://first");
        assertThat(first.term()).hasValue(term + 1);
        assertRefused(store);

        first.close();
        second.keep("http://second");
        assertThat(second.term()).hasValue(term + 2);
      }
    }
  }

  private static void assertRefused(MaterializationStore store) {
    assertThatThrownBy(() -> store.replace(ROW.revision(), ROW.withDormantSince(Instant.EPOCH)))
        .hasMessageContaining("lease");
    assertThatThrownBy(() -> store.delete(ROW.key())).hasMessageContaining("lease");
    assertThat(store.since(Map.of()).values()).containsExactly(ROW);
  }
}
