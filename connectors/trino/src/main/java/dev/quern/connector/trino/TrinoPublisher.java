package dev.quern.connector.trino;

import static java.util.Collections.nCopies;

import dev.quern.connector.trino.catalog.TableNameResolver;
import dev.quern.connector.trino.catalog.TrinoSchema;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Publishes rows as a view on Trino. Iceberg replaces the view's table in one commit, and keeps the
 * old files for running queries.
 */
record TrinoPublisher(
    PublishTarget target, TableNameResolver names, TrinoStorage storage, JdbcRunner statements) {
  private static final System.Logger LOG = System.getLogger(TrinoPublisher.class.getName());

  void publish(List<Column> columns, String query) {
    Optional<String> comment = comment();
    comment.ifPresent(target::requireOwn);
    String table = target.table(columns);
    String rows = storage.qualify(table);
    TrinoTableName stored = storage.schema().table(table);
    String unchanged = stillHas(name(), comment) + " AND " + stillHas(stored, commentOn(stored));
    target.requireLead().run();
    change(
        "CREATE OR REPLACE TABLE %s COMMENT %s AS %s"
            .formatted(
                rows,
                Sql.text(PublishTarget.stamp(columns, query)),
                failingUnless(unchanged, query, columns)));
    // The view's previous table stays for running queries. All others are dropped, which also keeps
    // a former leader from pointing the view at one.
    dropTablesBut(other -> other.equals(table) || comment.orElse("").endsWith(other));
    if (comment.equals(Optional.of(target.comment(columns)))) {
      expireOldFiles(rows);
      return;
    }
    if (comment.isEmpty() && !hasSchema()) {
      new TrinoStorage(name().schema()).createSchema(statements);
    }
    change(
        "CREATE %sVIEW %s COMMENT %s AS %s"
            .formatted(
                comment.isEmpty() ? "" : "OR REPLACE ",
                name().sql(),
                Sql.text(target.comment(columns)),
                PublishTarget.select(columns, rows)));
  }

  boolean isCurrent(List<Column> columns, String query) {
    return comment().equals(Optional.of(target.comment(columns)))
        && commentOn(storage.schema().table(target.table(columns)))
            .equals(Optional.of(PublishTarget.stamp(columns, query)));
  }

  void unpublish() {
    if (comment().filter(target::isOwnComment).isPresent()) {
      target.requireLead().run();
      change("DROP VIEW " + name().sql());
    }
    dropTablesBut(table -> false);
  }

  /** Trino has no locks, so the write itself checks that nobody has published meanwhile. */
  private static String failingUnless(String condition, String query, List<Column> columns) {
    return "(%s) UNION ALL SELECT %s WHERE IF(%s, 0, CAST(fail('another server has published it meanwhile') AS integer)) = 1"
        .formatted(query, String.join(", ", nCopies(columns.size(), "NULL")), condition);
  }

  private static String stillHas(TrinoTableName name, Optional<String> comment) {
    return "(%s) IS NOT DISTINCT FROM %s"
        .formatted(commentQuery(name), comment.map(Sql::text).orElse("NULL"));
  }

  private void expireOldFiles(String table) {
    try {
      change("ALTER TABLE " + table + " EXECUTE expire_snapshots");
    } catch (QuernException failure) {
      LOG.log(
          System.Logger.Level.INFO,
          "Keeping old snapshots of {0}: {1}",
          table,
          failure.getMessage());
    }
  }

  /** Lists the tables before it checks the lease, so that none of a successor's is among them. */
  private void dropTablesBut(Predicate<String> kept) {
    List<String> unused =
        storage.tables(statements).stream().filter(target::owns).filter(kept.negate()).toList();
    target.requireLead().run();
    unused.forEach(table -> storage.drop(table, statements));
  }

  private Optional<String> comment() {
    return commentOn(name());
  }

  /** Returns the comment on a table or view, or empty if nothing has the name. */
  private Optional<String> commentOn(TrinoTableName name) {
    return statements.lookUpTexts(commentQuery(name)).stream().findFirst();
  }

  private static String commentQuery(TrinoTableName name) {
    return "SELECT coalesce(comment, '') FROM system.metadata.table_comments WHERE catalog_name = %s AND schema_name = %s AND table_name = %s"
        .formatted(
            Sql.text(name.schema().catalog()),
            Sql.text(name.schema().name()),
            Sql.text(name.table()));
  }

  private boolean hasSchema() {
    TrinoSchema schema = name().schema();
    String sql =
        "SELECT 1 FROM %s.information_schema.schemata WHERE schema_name = %s"
            .formatted(Sql.name(schema.catalog()), Sql.text(schema.name()));
    return !statements.lookUp(sql).isEmpty();
  }

  private void change(String sql) {
    String privilege = "the privilege to create and drop view %s, and tables in schema %s";
    statements.update(sql, privilege.formatted(name(), storage.schema()));
  }

  private TrinoTableName name() {
    List<String> parts = target.name().parts();
    if (parts.size() == 1) {
      return storage.schema().table(parts.get(0));
    }
    var inOwnCatalog = new TrinoSchema(storage.schema().catalog(), parts.get(0));
    return names.resolve(target.name()).orElse(inOwnCatalog.table(parts.get(1)));
  }
}
