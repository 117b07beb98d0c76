package dev.quern.connector.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import dev.quern.warehouse.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseFileTest {
  private static final Work WORK = Work.background(Work.Purpose.REFRESH, "sales");

  @TempDir Path project;

  @Test
  void anotherProcessIsKeptOutAndAKilledOneLosesNothing() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process server =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Server.class.getName(),
                project.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("stored");
      WarehouseContract.assertFails(
          ErrorCode.WAREHOUSE_UNAVAILABLE,
          () -> WarehouseConfig.embedded().open(project, 0),
          "in use");
    } finally {
      server.destroyForcibly().waitFor();
    }
    assertThat(storedTables()).containsExactly("kept");
  }

  @Test
  void theEngineKeepsToItsMemory() {
    String large = "SELECT len(list(i)) AS n FROM range(20000000) numbers(i)";
    try (Warehouse warehouse = EmbeddedWarehouse.open(project, Map.of(), 64_000_000L);
        Session session = warehouse.open(WORK)) {
      assertThatThrownBy(() -> session.createTable("large", large))
          .hasMessageContaining("61.0 MiB");
    }
  }

  @Test
  void aSecondEngineInOneProcessIsKeptOut() {
    try (Warehouse unused = WarehouseConfig.embedded().open(project, 0)) {
      WarehouseContract.assertFails(
          ErrorCode.WAREHOUSE_UNAVAILABLE,
          () -> WarehouseConfig.embedded().open(project, 0),
          "in use");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 5_000, 20_000})
  void aDamagedFileIsSetAside(int bytesLeft) throws IOException {
    try (Warehouse warehouse = WarehouseConfig.embedded().open(project, 0);
        Session session = warehouse.open(WORK)) {
      session.createTable("lost", "SELECT 1 AS n");
    }
    Path file = project.resolve(".quern/materializations.duckdb");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytesLeft));

    assertThat(storedTables()).isEmpty();
    assertThat(project.resolve(".quern/materializations.duckdb.corrupt")).hasSize(bytesLeft);
  }

  @Test
  void aTableWithADamagedBlockCountsAsMissing() throws IOException {
    try (Warehouse warehouse = WarehouseConfig.embedded().open(project, 0);
        Session session = warehouse.open(WORK)) {
      session.createTable("t", "SELECT hash(range) AS n FROM range(500000)");
    }
    Path file = project.resolve(".quern/materializations.duckdb");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);

    try (Warehouse warehouse = WarehouseConfig.embedded().open(project, 0);
        Session session = warehouse.open(WORK)) {
      WarehouseContract.assertFails(
          ErrorCode.UNKNOWN_TABLE,
          () -> session.createTable("sum", "SELECT sum(n) FROM " + warehouse.qualify("t")));
    }
  }

  @Test
  void inMemoryWritesNothing() {
    try (Warehouse warehouse = WarehouseConfig.embedded().inspect(project);
        Session session = warehouse.open(WORK)) {
      session.createTable("t", "SELECT 1 AS n");
      assertThat(session.storedTables()).containsExactly("t");
    }
    assertThat(project).isEmptyDirectory();
  }

  private Set<String> storedTables() {
    try (Warehouse warehouse = WarehouseConfig.embedded().open(project, 0);
        Session session = warehouse.open(WORK)) {
      return session.storedTables();
    }
  }

  /** Stores a table and waits to be killed. */
  static final class Server {
    private Server() {}

    public static void main(String[] args) throws IOException {
      WarehouseConfig.embedded()
          .open(Path.of(args[0]), 0)
          .open(WORK)
          .createTable("kept", "SELECT 1 AS n");
      System.out.println("stored");
      System.in.readAllBytes();
    }
  }
}
