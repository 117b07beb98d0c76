package dev.quern.materializer.serving.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.table.TableName;
import dev.quern.state.MaterializationKey;
import dev.quern.state.StateDatabase;
import dev.quern.warehouse.TableSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaterializationStoreTest {
  private static final MaterializationRow UNBUILT =
      MaterializationRow.unbuilt(
          new MaterializationKey("Shop", "daily"), Origin.DECLARED, "spec", "print", Instant.EPOCH);

  @TempDir Path dir;

  @Test
  void theSecondOfTwoPublishersChangesNothing() {
    Path odd = dir.resolve("50% off? #1");
    try (StateDatabase state = StateDatabase.open(odd)) {
      var store = new MaterializationStore(state);
      MaterializationRow first = built("first");
      store.insert(UNBUILT);
      assertThat(store.replace(UNBUILT.revision(), first)).isTrue();
      assertThat(store.replace(UNBUILT.revision(), built("second"))).isFalse();
      assertThat(store.since(Map.of()).values()).containsExactly(first);
    }
    assertThat(odd.resolve("state.db")).isNotEmptyFile();
  }

  @Test
  void filesAsAKilledProcessLeavesThemHoldEveryCommit(@TempDir Path copy) throws IOException {
    try (StateDatabase state = StateDatabase.open(dir)) {
      MaterializationRow row = built("first");
      new MaterializationStore(state).insert(row);
      String projectId = state.projectId();
      for (String file : List.of("state.db", "state.db-wal")) {
        Files.copy(dir.resolve(file), copy.resolve(file));
      }
      try (StateDatabase recovered = StateDatabase.open(copy)) {
        assertThat(new MaterializationStore(recovered).since(Map.of()).values())
            .containsExactly(row);
        assertThat(recovered.projectId()).isEqualTo(projectId);
      }
    }
  }

  @Test
  void aDamagedFileIsNamedAndLeftAlone() throws IOException {
    Path file = Files.writeString(dir.resolve("state.db"), "not a database ".repeat(100));
    assertThatThrownBy(() -> StateDatabase.open(dir))
        .hasMessageContainingAll("state.db", "not a database", "never answers");
    assertThat(file).content().startsWith("not a database");
  }

  private static MaterializationRow built(String table) {
    var mark = new Generation.SourceMark("version of " + table, "checkpoint");
    return UNBUILT.withGeneration(
        new Generation(
            new StoredTable(table, new TableSize(1, 2)),
            Instant.EPOCH,
            Map.of(TableName.of("a.b", "c/d"), mark),
            Map.of("copy", new StoredTable("aid", new TableSize(3, 4)))));
  }
}
