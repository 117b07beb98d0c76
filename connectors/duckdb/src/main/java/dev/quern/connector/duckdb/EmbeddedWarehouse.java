package dev.quern.connector.duckdb;

import dev.quern.connector.duckdb.database.DatabaseFile;
import dev.quern.connector.duckdb.database.DuckDbInstance;
import dev.quern.connector.duckdb.database.DuckDbStorage;
import dev.quern.connector.duckdb.files.CopyFolder;
import dev.quern.connector.duckdb.files.FileTables;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.FileOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The warehouse that runs DuckDB over the files in a project's {@code data} folder. */
final class EmbeddedWarehouse implements Warehouse {
  private final DuckDbInstance database;
  private final FileTables files;
  private final CopyFolder copies;
  private final Path projectDir;

  private EmbeddedWarehouse(
      DuckDbInstance database,
      Path projectDir,
      Map<TableName, FileOptions> tables,
      CopyFolder copies) {
    this.copies = copies;
    this.projectDir = projectDir;
    this.database = database;
    this.files = new FileTables(projectDir, tables, copies);
  }

  /** Keeps Quern's own tables under {@code .quern}, which only one process can do at a time. */
  static EmbeddedWarehouse open(
      Path projectDir, Map<TableName, FileOptions> tables, long memoryBytes) {
    DuckDbInstance database =
        new DuckDbInstance(new DatabaseFile(projectDir), limitedTo(memoryBytes));
    return new EmbeddedWarehouse(
        database, projectDir, tables, CopyFolder.at(projectDir.resolve(".quern/csv")));
  }

  /** Writes nothing in the project, and so can run beside a server. */
  static EmbeddedWarehouse inMemory(Path projectDir, Map<TableName, FileOptions> tables) {
    return new EmbeddedWarehouse(
        new DuckDbInstance(new DuckDbStorage.Memory(), limitedTo(DefaultMemoryLimit.beside(0))),
        projectDir,
        tables,
        CopyFolder.temporary());
  }

  private static Map<String, String> limitedTo(long memoryBytes) {
    return Map.of("memory_limit", memoryBytes + "B");
  }

  @Override
  public Connector connector() {
    return Connectors.embedded();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    try (EmbeddedSession session = new EmbeddedSession(database, files, projectDir)) {
      return files.pin(table, session).map(Snapshot::columns);
    }
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    try (EmbeddedSession session = new EmbeddedSession(database, files, projectDir)) {
      return new DuckDbFunctions(session).find(call);
    }
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return files.near(table);
  }

  @Override
  public Session open(Work work) {
    return new EmbeddedSession(database, files, projectDir);
  }

  @Override
  public String qualify(String storedTable) {
    return DuckDbStorage.qualify(storedTable);
  }

  @Override
  public void close() {
    copies.close();
    database.close();
  }
}
