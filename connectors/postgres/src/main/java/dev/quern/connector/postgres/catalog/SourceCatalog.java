package dev.quern.connector.postgres.catalog;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;

/** Finds sources by names that ignore case, through the search path where they have no schema. */
public record SourceCatalog(JdbcRunner statements) {
  private static final String RELATIONS =
      """
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
      """;

  /** Names without capitals rank first: they are what PostgreSQL itself would take. */
  private static final String CANDIDATES =
      """
      SELECT c.oid::int8, format('%%I.%%I', nspname, relname),
        coalesce(array_position(current_schemas(true), nspname), 0) * %s * 2
          + (format('%%s.%%s', nspname, relname) ~ '[A-Z]')::int
      %s AND lower(relname::text COLLATE "default") = %s AND %s ORDER BY 3, 2
      """;

  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT attnum, attname, attcollation, atttypid AS type, atttypmod AS modifier
        FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, attname, attcollation, typbasetype, typtypmod
        FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd')
      SELECT attname, CASE typtype WHEN 'e' THEN 'enum' ELSE typname END,
        CASE typname WHEN 'citext' THEN typnamespace::regnamespace || '.citext'
          WHEN '_citext' THEN typnamespace::regnamespace || '.citext[]' ELSE format_type(type, modifier) END,
        attcollation NOT IN (0, 100), scale(0::money::numeric),
        (SELECT format('%%s.%%I', collnamespace::regnamespace, collname) FROM pg_collation
         WHERE oid = attcollation AND NOT collisdeterministic),
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = type ORDER BY enumsortorder)
      FROM typed JOIN pg_type t ON t.oid = type
      WHERE typtype <> 'd' AND has_column_privilege(%1$s::oid, attnum, 'SELECT') ORDER BY attnum
      """;

  private static final String NEAR =
      """
      SELECT nspname, relname, nspname = ANY (current_schemas(false)) %s
        AND NOT relispartition AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'quern_watch', %s)
      ORDER BY 3 DESC, 1, 2 LIMIT 5000
      """;

  public Optional<PostgresTable> find(TableName table) {
    List<MetadataRow> found = candidates(table.parts());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    MetadataRow best = found.get(0);
    if (found.size() > 1 && found.get(1).number(2) == best.number(2)) {
      throw new QuernException(
          ErrorCode.UNREADABLE_SOURCE,
          "names ignore case, so %s could be %s or %s; name it through a database view"
              .formatted(table, best.text(1), found.get(1).text(1)));
    }
    List<PortableColumn> columns = columns(best.number(0));
    if (columns.isEmpty()) {
      throw new QuernException(
          ErrorCode.MISSING_PRIVILEGE,
          "Quern's login needs the privilege to read "
              + best.text(1)
              + " on PostgreSQL: it may read no column");
    }
    return Optional.of(new PostgresTable(best.number(0), best.text(1), columns));
  }

  /** Lists tables to suggest, with as many parts in their names as {@code table} if possible. */
  public List<TableName> near(TableName table, String ownSchema) {
    return statements.lookUp(NEAR.formatted(RELATIONS, Sql.text(ownSchema))).stream()
        .map(
            row ->
                row.flag(2) && table.parts().size() == 1
                    ? TableName.of(row.text(1))
                    : TableName.of(row.text(0), row.text(1)))
        .toList();
  }

  private List<MetadataRow> candidates(List<String> parts) {
    int count = parts.size();
    if (count > 3) {
      return List.of();
    }
    String place =
        count == 1
            ? "nspname = ANY (current_schemas(true))"
            : "lower(nspname::text COLLATE \"default\") = " + Sql.text(parts.get(count - 2));
    if (count == 3) {
      place += " AND lower(current_database()) = " + Sql.text(parts.get(0));
    }
    String sql =
        CANDIDATES.formatted(count == 1 ? 1 : 0, RELATIONS, Sql.text(parts.get(count - 1)), place);
    return statements.lookUp(sql);
  }

  private List<PortableColumn> columns(long oid) {
    return statements.lookUp(COLUMNS.formatted(oid)).stream()
        .map(
            row ->
                new PortableColumn.Native(
                    row.text(0),
                    row.text(1),
                    row.text(2),
                    row.flag(3),
                    row.textOrNull(5),
                    (int) row.number(4),
                    row.texts(6)))
        .map(PortableColumn::of)
        .toList();
  }
}
