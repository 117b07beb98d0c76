package dev.quern.connector.duckdb.database;

import dev.quern.warehouse.jdbc.Sql;
import java.sql.SQLException;
import java.sql.Statement;

/** The attached database in which Quern's own tables are kept. */
public interface DuckDbStorage {
  String CATALOG = "quern_store";

  static String qualify(String storedTable) {
    return CATALOG + ".main." + Sql.name(storedTable);
  }

  void attach(Statement engine) throws SQLException;

  /** Recreates deleted folders. This runs before each statement. */
  default void keepFolders() {}

  /** Frees the storage after the engine has closed. */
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
