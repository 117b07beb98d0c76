package dev.quern.conformance;

import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.WarehouseConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs scripts on DuckDB over Parquet files. */
final class EmbeddedScriptEngine implements ScriptEngine {
  private final Path data;
  private final Warehouse warehouse;

  EmbeddedScriptEngine(Path project) throws IOException {
    this.data = Files.createDirectories(project.resolve("data"));
    this.warehouse = WarehouseConfig.embedded().inspect(project);
  }

  @Override
  public Warehouse warehouse() {
    return warehouse;
  }

  @Override
  public void createTable(String name, String columns, String values) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE t "
              + columns.replace("TIMESTAMP(6)", "TIMESTAMP").replace(") ARRAY", ")[]"));
      if (!values.isEmpty()) {
        statement.execute("INSERT INTO t VALUES " + values);
      }
      statement.execute("COPY t TO '" + data.resolve(name + ".parquet") + "'");
    }
  }

  @Override
  public void close() {
    warehouse.close();
  }
}
