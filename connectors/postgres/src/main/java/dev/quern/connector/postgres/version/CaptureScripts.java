package dev.quern.connector.postgres.version;

import dev.quern.warehouse.jdbc.Sql;

/**
 * Writes the SQL for the optional triggers that version a table without a scan, and log its rows.
 * The table's owner runs it.
 */
public final class CaptureScripts {
  private CaptureScripts() {}

  /** Returns the script to run once in a database. Running it again is harmless. */
  public static String installSql() {
    return SqlResources.read("watch.sql") + "\n" + SqlResources.read("capture.sql");
  }

  /** Returns the call that versions a table, named as in PostgreSQL's SQL, and its partitions. */
  public static String watchSql(String table) {
    return "CALL quern_watch.watch(" + Sql.text(table) + ")";
  }

  /** Returns a call like {@link #watchSql} that also logs the rows that change. */
  public static String captureSql(String table) {
    return "CALL quern_watch.capture(" + Sql.text(table) + ")";
  }
}
