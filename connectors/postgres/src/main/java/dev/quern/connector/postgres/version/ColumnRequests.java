package dev.quern.connector.postgres.version;

import dev.quern.connector.postgres.catalog.SourceCatalog;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Map;
import java.util.Set;

/** Tells the triggers of {@code capture.sql} which columns to log. */
public record ColumnRequests(JdbcRunner statements) {
  private static final String IS_INSTALLED =
      """
      SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE nspname = 'quern_watch' AND relname = 'needed_columns' AND has_schema_privilege(n.oid, 'USAGE')
        AND has_table_privilege(c.oid, 'INSERT') AND current_setting('transaction_read_only') = 'off'
      """;

  /** Most refreshes write nothing here. A request that no project renews expires with the log. */
  private static final String REQUEST =
      """
      WITH RECURSIVE below (id) AS (
        SELECT %s::oid UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)
      INSERT INTO quern_watch.needed_columns (source, column_name)
      SELECT id, name FROM below, unnest(%s) name
      WHERE EXISTS (SELECT FROM pg_trigger WHERE tgrelid = id AND tgname = 'quern_capture_insert')
        AND quern_watch.may_read(id)
        AND NOT EXISTS (SELECT FROM quern_watch.needed_columns
          WHERE source = id AND column_name = name AND requested > now() - interval '1 hour')
      ORDER BY id, name
      ON CONFLICT (source, column_name) DO UPDATE SET requested = now();
      WITH RECURSIVE below (id) AS (
        SELECT %1$s::oid UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = id)
      DELETE FROM quern_watch.needed_columns
      WHERE source::oid IN (SELECT id FROM below) AND requested < now() - quern_watch.keep() - interval '1 day'
      """;

  /** Requests columns and commits, so that writers see the request before a snapshot is taken. */
  public void make(Map<TableName, Set<String>> columns) {
    if (!statements.lookUp(IS_INSTALLED).isEmpty()) {
      columns.forEach(this::make);
    }
    statements.commit();
  }

  private void make(TableName table, Set<String> columns) {
    statements.commit();
    // Concurrent refreshes ask for the same columns, which would conflict under REPEATABLE READ.
    change("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    new SourceCatalog(statements)
        .find(table)
        .ifPresent(source -> change(REQUEST.formatted(source.oid(), Sql.texts(columns))));
  }

  private void change(String sql) {
    statements.update(sql, "to write quern_watch.needed_columns");
  }
}
