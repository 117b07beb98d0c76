package dev.quern.materializer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A leader and a follower in one process, each with view files of its own. */
@Tag("engine")
class FollowerTest {
  @TempDir Path dir;
  private ScratchDatabase database;
  private Shop leader;
  private Shop follower;

  @BeforeEach
  void start() {
    database = ScratchDatabase.on(Engine.POSTGRES);
    database.execute(
        "CREATE TABLE customers AS SELECT 1 AS id, text 'north' AS region",
        "CREATE TABLE orders AS SELECT 1 AS id, DATE '2024-01-01' AS ordered_on, 1 AS customer_id, text 'web' AS channel, 2 AS amount");
    String config =
        database.yaml()
            + Shop.MANUAL
            + "state: {url: '%s', user: postgres, schema: %s_state, lease: 1h}\n"
                .formatted(database.config().connection().url(), database.schema());
    leader = new Shop(dir.resolve("leader"), config, Shop.VIEW);
    follower = new Shop(dir.resolve("follower"), config, Shop.VIEW);
  }

  @AfterEach
  void stop() {
    if (database != null) {
      follower.close();
      leader.close();
      database.execute("DROP SCHEMA " + database.schema() + "_state CASCADE");
      database.close();
    }
  }

  @Test
  void usesWhatTheLeaderBuiltForAnEditThatReachesItLater() {
    for (String edit :
        List.of(Shop.DECLARED, Shop.DECLARED.replace("SUM(amount)", "SUM(amount * 2)"))) {
      leader.define(edit);
      leader.refresh();
      follower.materializer.replica().catchUp();
      assertThat(follower.ask(Shop.BY_REGION).isRouted()).isFalse();

      follower.define(edit);
      follower.assertRoutedAndRight(Shop.BY_REGION);
    }
  }

  /** As a leader would that lost its lease in the middle of a round. */
  @Test
  void leavesPublishedTablesAlone() throws SQLException {
    String name = database.schema() + ".summary";
    String view = Shop.DECLARED + "      publish_as: " + name + "\n";
    leader.define(view);
    follower.define(view);
    leader.refresh();
    follower.materializer.replica().catchUp();
    database.execute("DROP VIEW " + name);

    assertThatThrownBy(follower.materializer.background()::refreshWhatIsDue)
        .hasMessageContaining("lease");
    try (Connection outside = database.connect();
        ResultSet rows =
            outside
                .createStatement()
                .executeQuery("SELECT FROM pg_class WHERE oid = to_regclass('" + name + "')")) {
      assertThat(rows.next()).isFalse();
    }
  }
}
