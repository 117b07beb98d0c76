package dev.quern.materializer;

import static dev.quern.materializer.Shop.MANUAL;
import static dev.quern.materializer.Shop.VIEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest {
  private static final String CUSTOMERS_TABLE =
      "CREATE TABLE customers AS SELECT 1 AS id, CAST('north' AS varchar) AS region";
  private static final String ORDERS_TABLE =
      "CREATE TABLE orders AS SELECT 1 AS id, DATE '2024-01-01' AS ordered_on, 1 AS customer_id, CAST('web' AS varchar) AS channel, 2 AS amount";

  @TempDir Path dir;

  @Test
  void aFileFollowsItsRollupAcrossRestartsAndGoesWithTheKey() throws SQLException {
    Path file = dir.resolve("published/gold/channels.parquet");
    try (var shop = new Shop(dir, "max_staleness: 0s\n", published("gold.Channels", "sold, mean"));
        Connection outside = DriverManager.getConnection("jdbc:duckdb:")) {
      shop.materializer.background().refreshWhatIsDue();
      assertThat(read(outside, "'" + file + "'"))
          .containsExactly("channel=shop sold=66 mean=1.0", "channel=web sold=34 mean=1.0");

      shop.writeOrders("more", 100, 3);
      shop.restart();
      shop.refresh();
      assertThat(read(outside, "'" + file + "'")).first().asString().contains("sold=68");

      shop.define(VIEW);
      shop.restart();
      shop.materializer.background().refreshWhatIsDue();
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void anotherProgramsFileIsLeftAloneUntilItIsGone() throws IOException {
    Path file = dir.resolve("published/channels.parquet");
    try (var shop = new Shop(dir, MANUAL, published("channels", "sold"))) {
      shop.write("published/channels.parquet", "mine");
      assertThat(shop.refresh().failure()).isNotNull();
      assertThat(shop.status().failure()).contains("Quern did not make it");
      shop.define(VIEW);
      shop.materializer.background().refreshWhatIsDue();
      assertThat(file).hasContent("mine");

      shop.define(published("channels", "sold"));
      shop.refresh();
      Files.delete(file);
      shop.clock.advance(Duration.ofMinutes(1));
      shop.materializer.background().refreshWhatIsDue();
      assertThat(file).exists();
      assertThat(shop.status().failure()).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\naccess: {roles: [hr]}\nsource: orders",
        "\naccess: {row_filter: \"source.channel = current_user()\"}\nsource: orders"
      })
  void policiesNeedAnOverride(String guarded) {
    String view = published("channels", "sold").replace("\nsource: orders", guarded);
    try (var shop = new Shop(dir, MANUAL, view)) {

      assertThat(shop.compile().faults())
          .singleElement()
          .asString()
          .contains("publish_unprotected");
      shop.define(view.replace("publish_as", "publish_unprotected: true, publish_as"));
      shop.refresh();
      assertThat(dir.resolve("published/channels.parquet")).exists();
    }
  }

  @Tag("engine")
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TRINO"})
  void aViewSurvivesNewRowsAndNewColumns(Engine engine) throws SQLException {
    try (var database = ScratchDatabase.on(engine);
        Connection outside = database.connect()) {
      String name = database.schema() + ".channels";
      database.execute(CUSTOMERS_TABLE, ORDERS_TABLE, "CREATE VIEW channels AS SELECT 1 AS mine");
      try (var shop = new Shop(dir, database.yaml() + MANUAL, published(name, "sold, mean"))) {
        assertThat(shop.refresh().failure()).asString().contains("Quern did not make it");
        database.execute("DROP VIEW channels");
        assertThat(shop.refresh().failure()).isNull();
        database.execute("INSERT INTO orders SELECT * FROM orders");
        if (engine == Engine.POSTGRES) {
          refreshUnderAnOlderSnapshot(shop, database);
        }
        assertThat(shop.refresh().failure()).isNull();
        shop.restart();
        shop.materializer.inventory().sweep();
        assertThat(read(outside, name)).containsExactly("channel=web sold=2 mean=1.0");

        shop.define(published(name, "total"));
        if (engine == Engine.POSTGRES) {
          database.execute(
              "GRANT SELECT ON channels TO PUBLIC",
              "CREATE VIEW report AS SELECT sold FROM channels");
          assertThat(shop.refresh().failure()).asString().contains("depend");
          assertThat(read(outside, "report")).containsExactly("sold=2");
          database.execute("DROP VIEW report");
          try (Connection older = database.connect()) {
            older.setAutoCommit(false);
            older.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            read(older, "orders");
            shop.refresh();
            assertThat(read(older, name)).containsExactly("channel=web total=4");
          }
        }
        assertThat(shop.refresh().failure()).isNull();
        assertThat(read(outside, name)).containsExactly("channel=web total=4");
        if (engine == Engine.POSTGRES) {
          assertThat(read(outside, "has_table_privilege('public', 'channels', 'SELECT') granted"))
              .containsExactly("granted=true");
        }

        shop.define(VIEW);
        shop.materializer.background().refreshWhatIsDue();
        assertThatThrownBy(() -> read(outside, name)).hasMessageContaining("does not exist");
        assertThat(shop.storedTables()).isEmpty();
      }
    }
  }

  @Tag("engine")
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TRINO"})
  void olderRowsThatAFormerLeaderWritesLateAreReplaced(Engine engine) throws SQLException {
    try (var database = ScratchDatabase.on(engine);
        Connection outside = database.connect()) {
      String name = database.schema() + ".channels";
      database.execute(CUSTOMERS_TABLE, ORDERS_TABLE);
      try (var shop = new Shop(dir, database.yaml() + MANUAL, published(name, "sold"))) {
        shop.refresh();
        Runnable late = shop.warehouse.latePublication();
        database.execute("INSERT INTO orders SELECT * FROM orders");
        shop.refresh();
        late.run();
        assertThat(read(outside, name)).containsExactly("channel=web sold=1");

        lookAgain(shop);
        assertThat(read(outside, name)).containsExactly("channel=web sold=2");
        lookAgain(shop);
        assertThat(shop.warehouse.calls("publish")).as("only once more").isEqualTo(3);
      }
    }
  }

  @Test
  void aFileThatIsDeletedComesBack() throws IOException {
    Path file = dir.resolve("published/channels.parquet");
    try (var shop = new Shop(dir, MANUAL, published("channels", "sold"))) {
      shop.refresh();
      lookAgain(shop);
      assertThat(shop.warehouse.calls("publish")).isOne();
      Files.delete(file);
      lookAgain(shop);
      assertThat(file).exists();
    }
  }

  private static void lookAgain(Shop shop) {
    shop.clock.advance(Duration.ofSeconds(30));
    shop.materializer.background().refreshWhatIsDue();
  }

  private static void refreshUnderAnOlderSnapshot(Shop shop, ScratchDatabase database)
      throws SQLException {
    try (Connection reader = database.connect()) {
      reader.setAutoCommit(false);
      reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      List<String> before = read(reader, "channels");
      assertThat(shop.refresh().failure()).isNull();
      assertThat(read(reader, "channels")).hasSize(1).isEqualTo(before);
    }
  }

  private static String published(String name, String measures) {
    return VIEW
        + """
          - {name: mean, expr: AVG(1)}
        materialization:
          materialized_views:
            - {name: summary, dimensions: [channel], measures: [%s], publish_as: %s}
        """
            .formatted(measures, name);
  }

  private static List<String> read(Connection connection, String from) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM " + from + " ORDER BY 1")) {
      while (rows.next()) {
        var line = new StringJoiner(" ");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getMetaData().getColumnLabel(i) + "=" + rows.getObject(i));
        }
        lines.add(line.toString());
      }
    }
    return lines;
  }
}
