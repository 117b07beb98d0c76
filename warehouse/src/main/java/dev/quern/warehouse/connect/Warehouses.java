package dev.quern.warehouse.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.quern.model.config.ConnectionConfig;
import dev.quern.model.config.ProjectConfig;
import dev.quern.model.config.WarehouseConfig;
import dev.quern.model.table.Engine;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.embedded.EmbeddedWarehouse;
import dev.quern.warehouse.embedded.EngineMemory;
import dev.quern.warehouse.postgres.PostgresWarehouse;
import dev.quern.warehouse.trino.TrinoWarehouse;
import java.nio.file.Path;
import java.util.Map;

/** The one place that knows every engine. Opening does not need a remote engine to be up. */
public final class Warehouses {
  private Warehouses() {}

  /** For serving a project. */
  public static Warehouse open(ProjectConfig config, Path projectDir) {
    return config.warehouse().type() == Engine.DUCKDB
        ? EmbeddedWarehouse.open(
            projectDir, config.tables(), memory(config.warehouse(), config.localTierBytes()))
        : remote(config.warehouse());
  }

  /** For serving a project that has no read options. */
  public static Warehouse open(WarehouseConfig config, Path projectDir) {
    return config.type() == Engine.DUCKDB
        ? EmbeddedWarehouse.open(projectDir, Map.of(), memory(config, 0))
        : remote(config);
  }

  /** For checking a project. It writes nothing there, so it can be used beside a server. */
  public static Warehouse inspect(ProjectConfig config, Path projectDir) {
    return config.warehouse().type() == Engine.DUCKDB
        ? EmbeddedWarehouse.inMemory(projectDir, config.tables())
        : remote(config.warehouse());
  }

  private static long memory(WarehouseConfig config, long localTierBytes) {
    return requireNonNullElseGet(config.memoryBytes(), () -> EngineMemory.beside(localTierBytes));
  }

  private static Warehouse remote(WarehouseConfig config) {
    ConnectionConfig connection = requireNonNull(config.connection());
    return config.type() == Engine.TRINO
        ? new TrinoWarehouse(connection, config.schema())
        : new PostgresWarehouse(connection, config.schema());
  }
}
