package dev.quern.conformance;

import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.Warehouse;
import java.nio.file.Path;

/** Runs scripts on Trino with Iceberg, or on PostgreSQL. */
final class RemoteScriptEngine implements ScriptEngine {
  private final ScratchDatabase database;
  private final Warehouse warehouse;

  RemoteScriptEngine(Engine engine, Path project) {
    this.database = ScratchDatabase.on(engine);
    this.warehouse = database.config().open(project, 0);
  }

  @Override
  public Warehouse warehouse() {
    return warehouse;
  }

  @Override
  public void createTable(String name, String columns, String values) {
    database.execute("CREATE TABLE " + name + " " + columns);
    if (!values.isEmpty()) {
      // Trino takes the zone from the text, and refuses to be told that there is one.
      String rows =
          warehouse.connector() == Engine.TRINO.connector()
              ? values.replace("TIMESTAMP WITH TIME ZONE '", "TIMESTAMP '")
              : values;
      database.execute("INSERT INTO " + name + " VALUES " + rows);
    }
  }

  @Override
  public void close() {
    warehouse.close();
    database.close();
  }
}
