package dev.quern.warehouse;

import dev.quern.model.table.TableName;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.config.FileOptions;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine that holds the sources, and the schema in which materializations are written.
 *
 * @param connection null for the embedded engine
 * @param memoryBytes what the embedded engine may use; null for what the JVM leaves
 * @param tables how the embedded engine reads the files of some tables
 */
public record WarehouseConfig(
    Connector connector,
    String schema,
    @Nullable ConnectionConfig connection,
    @Nullable Long memoryBytes,
    Map<TableName, FileOptions> tables) {
  public static WarehouseConfig embedded() {
    return new WarehouseConfig(Connectors.embedded(), "quern", null, null, Map.of());
  }

  public Warehouse open(Path projectDir, long localTierBytes) {
    return connector.open(this, projectDir, localTierBytes);
  }

  public Warehouse inspect(Path projectDir) {
    return connector.inspect(this, projectDir);
  }
}
