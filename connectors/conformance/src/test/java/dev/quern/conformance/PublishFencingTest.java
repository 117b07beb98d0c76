package dev.quern.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A leader that freezes just after it has checked its lease cannot undo its successor's rows. */
@Tag("engine")
@Timeout(180)
class PublishFencingTest {
  private ScratchDatabase database;
  private Warehouse warehouse;

  @AfterEach
  void close() {
    if (database != null) {
      warehouse.close();
      database.close();
    }
  }

  @Test
  void onPostgresTheSuccessorWaitsItsTurn() {
    database = ScratchDatabase.on(Engine.POSTGRES);
    warehouse = database.config().open(Path.of("unused"), 0);
    publish("n", 1);

    var successor = new AtomicReference<CompletableFuture<Void>>();
    publish(
        "n",
        2,
        () -> {
          successor.set(CompletableFuture.runAsync(() -> publish("n", 3)));
          while (!successor.get().isDone() && !isWaitingForItsTurn()) {
            Thread.onSpinWait();
          }
        });
    successor.get().join();
    assertThat(one("SELECT * FROM gold")).isEqualTo(3);

    Runnable lost =
        () -> {
          throw new QuernException(ErrorCode.STATE_UNAVAILABLE, "no lease");
        };
    assertThatThrownBy(() -> publish("n", 2, lost)).hasMessage("no lease");
    assertThat(one("SELECT * FROM gold")).isEqualTo(3);
  }

  @Test
  void onTrinoTheLateWriteFails() {
    database = ScratchDatabase.on(Engine.TRINO);
    database.execute("CREATE SCHEMA " + database.config().schema());
    warehouse = database.config().open(Path.of("unused"), 0);
    publish("n", 1);

    assertThatThrownBy(() -> publish("n", 2, frozenAt(1, () -> publish("n", 3))))
        .hasMessageContaining("another server has published");
    assertThat(one("SELECT * FROM gold")).isEqualTo(3);

    // With other columns, it freezes between its new table and the view.
    assertThatThrownBy(() -> publish("old", 4, frozenAt(2, () -> publish("new", 5))))
        .hasMessageContaining("does not exist");
    assertThat(one("SELECT * FROM gold")).isEqualTo(5);
  }

  private static Runnable frozenAt(int check, Runnable meanwhile) {
    var checks = new AtomicInteger();
    return () -> {
      if (checks.incrementAndGet() == check) {
        meanwhile.run();
      }
    };
  }

  private void publish(String column, int value) {
    publish(column, value, () -> {});
  }

  private void publish(String column, int value, Runnable requireLead) {
    try (Session session = warehouse.open(Work.background(Work.Purpose.REFRESH, "view"))) {
      session.publish(
          new PublishTarget(TableName.of(database.schema(), "gold"), "project", requireLead),
          List.of(new Column(column, DataType.INTEGER)),
          "SELECT " + value + " AS c0");
    }
  }

  private boolean isWaitingForItsTurn() {
    return one("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted") > 0;
  }

  private int one(String sql) {
    try (Connection outside = database.connect();
        ResultSet rows = outside.createStatement().executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getInt(1);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
