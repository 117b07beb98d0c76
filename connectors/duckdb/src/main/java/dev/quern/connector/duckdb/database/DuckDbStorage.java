package dev.quern.connector.duckdb.database;

import dev.quern.warehouse.jdbc.Sql;
import java.sql.SQLException;
import java.sql.Statement;

/** Where Quern's own tables are kept: a database that is attached to the engine. */
public interface DuckDbStorage {
  String CATALOG = "quern_store";

  static String qualify(String storedTable) {
    return CATALOG + ".main." + Sql.name(storedTable);
  }

  void attach(Statement engine) throws SQLException;

  /** Called before each statement, since a folder may be deleted while the engine runs. */
  default void keepFolders() {}

  /** Called once the engine has closed. */
  void release();

  /** Keeps tables in memory and never spills to disk. */
  record Memory() implements DuckDbStorage {
    @Override
    public void attach(Statement engine) throws SQLException {
      engine.execute("SET temp_directory = ''");
      engine.execute("ATTACH ':memory:' AS " + CATALOG);
    }

    @Override
    public void release() {}
  }
}
