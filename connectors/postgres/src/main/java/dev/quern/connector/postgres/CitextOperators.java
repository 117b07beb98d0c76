package dev.quern.connector.postgres;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;

/**
 * Puts citext's schema on the search path. Without that, PostgreSQL silently compares citext as
 * plain text.
 */
final class CitextOperators {
  private static final String APPEND =
      """
      SELECT has_schema_privilege(extnamespace, 'USAGE'), extnamespace::regnamespace::text,
        set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), extnamespace::regnamespace), true)
      FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace
      WHERE extname = 'citext' AND nspname <> ALL (current_schemas(true))
      """;

  private volatile boolean areNeeded;

  /** Notes whether a source has citext. Every query is compiled against these columns first. */
  List<Column> notice(List<Column> columns) {
    if (columns.stream()
        .anyMatch(column -> column.type().equality() == DataType.Equality.CASELESS)) {
      areNeeded = true;
    }
    return columns;
  }

  /** Adds citext's schema to the search path for the rest of the transaction, if needed. */
  void putOnPath(JdbcRunner statements) {
    if (!areNeeded) {
      return;
    }
    for (MetadataRow schema : statements.lookUp(APPEND)) {
      if (!schema.flag(0)) {
        throw new QuernException(
            ErrorCode.MISSING_PRIVILEGE,
            "Quern's login needs USAGE on schema "
                + schema.text(1)
                + " on PostgreSQL, to compare citext");
      }
    }
  }
}
