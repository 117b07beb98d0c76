package dev.quern.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.quern.model.table.Column;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;

/**
 * Publishes rows as a view on PostgreSQL. The rows are replaced in place: that blocks no reader,
 * and a new table would seem empty to a reader with an older snapshot.
 *
 * <p>The view reads a materialized view of an unlogged table. No publication includes a
 * materialized view, yet it survives a crash and a standby can read it.
 */
record PostgresPublisher(
    PublishTarget target, MaterializationSchema schema, JdbcRunner statements) {
  /** Replacing keeps grants and dependent views, but works only if new columns come last. */
  private static final String REDEFINE =
      """
      DECLARE grants text;
      BEGIN
        EXECUTE 'CREATE OR REPLACE ' || %2$s;
      EXCEPTION WHEN invalid_table_definition THEN
        SELECT string_agg(
            'GRANT SELECT ON ' || %1$s || ' TO '
              || CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
              || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END, ';')
          INTO grants FROM pg_class, aclexplode(relacl)
          WHERE oid = %1$s::regclass AND privilege_type = 'SELECT' AND grantee <> relowner;
        EXECUTE 'DROP VIEW ' || %1$s;
        EXECUTE 'CREATE ' || %2$s;
        IF grants IS NOT NULL THEN EXECUTE grants; END IF;
      END""";

  /** Commits the caller's transaction, and publishes in a new one that the caller must commit. */
  void publish(List<Column> columns, String query) {
    lockTarget();
    Optional<String> comment = comment();
    comment.ifPresent(target::requireOwn);
    String table = target.table(columns);
    String rows = schema.qualify(table);
    boolean hadCopy = hasCopy(table);
    if (schema.tables(statements).contains(table)) {
      if (!hadCopy) {
        // An earlier release created this table as logged, and the view still reads it directly.
        limitLockWait();
        change("ALTER TABLE " + rows + " SET UNLOGGED");
      }
      schema.prepareFor(statements, query);
      change("DELETE FROM " + rows);
      change("INSERT INTO " + rows + " " + query);
    } else {
      schema.create(statements, table, query);
    }
    change("COMMENT ON TABLE " + rows + " IS " + Sql.text(PublishTarget.stamp(columns, query)));
    if (hadCopy) {
      refreshCopy(table);
    } else {
      createCopy(table);
    }
    if (!hadCopy || !comment.equals(Optional.of(target.comment(columns)))) {
      limitLockWait();
      MaterializationSchema.prepare(statements, parts().get(parts().size() - 2));
      String view = "VIEW " + name() + " AS " + PublishTarget.select(columns, copyOf(table));
      change(
          comment.isEmpty()
              ? "CREATE " + view
              : "DO " + Sql.text(REDEFINE.formatted(Sql.text(name()), Sql.text(view))));
      change("COMMENT ON VIEW " + name() + " IS " + Sql.text(target.comment(columns)));
      dropTablesBut(table);
    }
  }

  boolean isCurrent(List<Column> columns, String query) {
    return comment().equals(Optional.of(target.comment(columns)))
        && hasCopy(target.table(columns))
        && agreesWithCopy(target.table(columns))
        && commentOn(schema.qualify(target.table(columns)), 'r')
            .equals(Optional.of(PublishTarget.stamp(columns, query)));
  }

  void unpublish() {
    lockTarget();
    limitLockWait();
    if (comment().filter(target::isOwnComment).isPresent()) {
      change("DROP VIEW " + name());
    }
    dropTablesBut("");
  }

  /**
   * Takes the target's lock, since a former leader may be writing too. Each writer must see the
   * other's rows to delete them, and one that freezes must lose the lock. A server that still leads
   * while it holds the lock commits before any successor.
   */
  private void lockTarget() {
    statements.commit();
    change("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
    change("SET LOCAL idle_in_transaction_session_timeout = '15s'");
    statements.lookUp(
        "SELECT true FROM pg_advisory_xact_lock(hashtext('quern outlet'), hashtext(%s))"
            .formatted(Sql.text(name())));
    target.requireLead().run();
  }

  /** Limits the wait for a lock, since new readers queue behind a statement that is waiting. */
  private void limitLockWait() {
    change("SET LOCAL lock_timeout = '2s'");
  }

  private void dropTablesBut(String kept) {
    for (String table : schema.tables(statements)) {
      if (target.owns(table) && !table.equals(kept)) {
        change("DROP MATERIALIZED VIEW IF EXISTS " + copyOf(table));
        change("DROP TABLE " + schema.qualify(table));
      }
    }
  }

  private String copyOf(String table) {
    return schema.qualify(table + "_copy");
  }

  private boolean hasCopy(String table) {
    return commentOn(copyOf(table), 'm').isPresent();
  }

  /** Detects a table that a crash has emptied, from which a restore would fill the copy. */
  private boolean agreesWithCopy(String table) {
    return holds(
        "EXISTS (TABLE %s) = EXISTS (TABLE %s)".formatted(schema.qualify(table), copyOf(table)));
  }

  /** Fills the copy with a plain REFRESH, whose rows older snapshots see too. */
  private void createCopy(String table) {
    change(
        "CREATE MATERIALIZED VIEW %s AS SELECT row_number() OVER () AS n, * FROM %s WITH NO DATA"
            .formatted(copyOf(table), schema.qualify(table)));
    change("REFRESH MATERIALIZED VIEW " + copyOf(table));
    change("CREATE UNIQUE INDEX ON " + copyOf(table) + " (n)");
  }

  /** Refreshes without blocking readers, unless the login may not create temporary tables. */
  private void refreshCopy(String table) {
    if (holds("has_database_privilege(current_database(), 'TEMPORARY')")) {
      change("REFRESH MATERIALIZED VIEW CONCURRENTLY " + copyOf(table));
    } else {
      limitLockWait();
      change("REFRESH MATERIALIZED VIEW " + copyOf(table));
    }
  }

  private boolean holds(String condition) {
    return statements.lookUp("SELECT " + condition).get(0).flag(0);
  }

  private Optional<String> comment() {
    return commentOn(name(), 'v');
  }

  /** Returns empty if nothing has the name, and a blank if it is another kind of relation. */
  private Optional<String> commentOn(String relation, char kind) {
    String sql =
        "SELECT coalesce(CASE relkind WHEN '%s' THEN obj_description(oid, 'pg_class') END, '') FROM pg_class WHERE oid = to_regclass(%s)";
    return statements.lookUpTexts(sql.formatted(kind, Sql.text(relation))).stream().findFirst();
  }

  private void change(String sql) {
    statements.update(sql, "to own view " + target.name() + ", or CREATE on its schema,");
  }

  private List<String> parts() {
    List<String> parts = target.name().parts();
    return parts.size() == 1 ? List.of(schema.name(), parts.get(0)) : parts;
  }

  private String name() {
    return parts().stream().map(Sql::name).collect(joining("."));
  }
}
