package dev.quern.conformance;

import dev.quern.testing.Engine;
import dev.quern.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;

/** A real engine on which a script can set up its tables. */
interface ScriptEngine extends AutoCloseable {
  static ScriptEngine open(Engine kind, Path project) throws IOException {
    return kind == Engine.DUCKDB
        ? new EmbeddedScriptEngine(project)
        : new RemoteScriptEngine(kind, project);
  }

  Warehouse warehouse();

  /** Creates a source table from SQL column definitions and the rows of a VALUES list. */
  void createTable(String name, String columns, String values) throws Exception;

  @Override
  void close();
}
