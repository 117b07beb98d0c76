package dev.quern.model.config;

import dev.quern.model.table.Engine;
import org.jspecify.annotations.Nullable;

/**
 * The engine that holds the sources, and the schema in which materializations are written.
 *
 * @param connection null for the embedded engine
 * @param memoryBytes what the embedded engine may use; null for what the JVM leaves
 */
public record WarehouseConfig(
    Engine type, String schema, @Nullable ConnectionConfig connection, @Nullable Long memoryBytes) {
  public static final WarehouseConfig EMBEDDED = new WarehouseConfig(Engine.DUCKDB, "quern", null);

  public WarehouseConfig(Engine type, String schema, @Nullable ConnectionConfig connection) {
    this(type, schema, connection, null);
  }
}
