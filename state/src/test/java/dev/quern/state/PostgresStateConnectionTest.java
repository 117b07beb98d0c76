package dev.quern.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.config.ConnectionConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class PostgresStateConnectionTest {
  @Test
  void noStateIsMadeWhereAPublicationWouldTakeItButOneThatIsThereOpens() {
    try (ScratchDatabase database = ScratchDatabase.inOwnPostgresDatabase()) {
      String id = projectId(database, "before");
      database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
      assertThat(projectId(database, "before")).isEqualTo(id);
      assertThatThrownBy(() -> projectId(database, "after")).hasMessageContaining("everything");
    }
  }

  private static String projectId(ScratchDatabase database, String schema) {
    ConnectionConfig server = database.config().connection();
    var config =
        new StateConfig(server.url(), server.queries(), schema, StateConfig.DEFAULT_LEASE, null);
    try (StateDatabase state = StateDatabase.shared(config)) {
      return state.projectId();
    }
  }
}
