package dev.quern.connector.postgres.version;

import dev.quern.warehouse.jdbc.Sql;

/**
 * The opt-in triggers that version a table without a scan, and log its rows. Its owner runs these.
 */
public final class CaptureScripts {
  private CaptureScripts() {}

  /** A script to run once in a database; running it again is harmless. */
  public static String installSql() {
    return SqlResources.read("watch.sql") + "\n" + SqlResources.read("capture.sql");
  }

  /** Puts the trigger on a table, named as in PostgreSQL's SQL, and on its partitions. */
  public static String watchSql(String table) {
    return "CALL quern_watch.watch(" + Sql.text(table) + ")";
  }

  /** Like {@link #watchSql}, and logs the rows that change as well. */
  public static String captureSql(String table) {
    return "CALL quern_watch.capture(" + Sql.text(table) + ")";
  }
}
