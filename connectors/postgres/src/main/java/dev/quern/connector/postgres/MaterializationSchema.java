package dev.quern.connector.postgres;

import static java.util.stream.Collectors.toCollection;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.sql.Language;
import dev.quern.sql.SqlLexer;
import dev.quern.sql.SqlText;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * The schema of Quern's own tables. They are unlogged, because a publication of all tables or of
 * the schema would include a logged one, and its subscribers stop at the first row of a table that
 * they lack.
 *
 * @param reader the login of queries, which is granted each table
 */
record MaterializationSchema(String name, @Nullable String reader, CitextOperators citext) {
  /** Two builds may create the schema at once, and its owner may lack the right to create one. */
  private static final String PREPARE =
      """
      BEGIN
        BEGIN
          IF to_regnamespace(%1$s) IS NULL THEN CREATE SCHEMA %2$s; END IF;
        EXCEPTION WHEN duplicate_schema OR unique_violation THEN NULL;
        END;
      END""";

  /** The drop gives up quickly, since a refresh may keep its locks for hours. */
  private static final String DROP =
      """
      BEGIN
        SET LOCAL lock_timeout = '250ms';
        DROP TABLE IF EXISTS %s;
      EXCEPTION WHEN lock_not_available THEN NULL;
      END""";

  /** Finds the tables that this transaction has read, but that its snapshot does not know. */
  private static final String READ_TOO_NEW =
      """
      SELECT 1 FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'
        AND NOT EXISTS (SELECT FROM pg_class WHERE oid = relation)
        AND (pg_identify_object('pg_class'::regclass, relation, 0)).schema = quote_ident(%s)
      """;

  /** This comment marks a table that had rows. Unlike the rows, it survives a crash. */
  private static final String HAS_ROWS = "'Made by Quern. If it is empty, its rows were lost.'";

  private static final String LOST =
      """
      SELECT relname FROM unnest(%s) name JOIN pg_class c ON c.oid = to_regclass(name)
      WHERE relpersistence = 'u' AND CASE WHEN pg_is_in_recovery() THEN true
        WHEN pg_relation_size(c.oid) = 0 THEN obj_description(c.oid, 'pg_class') = %s END
      """;

  String qualify(String table) {
    return Sql.name(name) + "." + Sql.name(table);
  }

  /** Makes a schema unless it exists. */
  static void prepare(JdbcRunner statements, String name) {
    String schema = Sql.name(name);
    statements.update(
        "DO " + Sql.text(PREPARE.formatted(Sql.text(schema), schema)),
        "schema " + name + " to exist, or CREATE on the database,");
  }

  /** Stores a query's result as a table, and leaves the commit to the caller. */
  TableSize create(JdbcRunner statements, String table, String query) {
    prepare(statements, name);
    prepareFor(statements, query);
    long rows =
        statements.update("CREATE UNLOGGED TABLE " + qualify(table) + " AS " + query, toWrite());
    if (rows > 0) {
      statements.update("COMMENT ON TABLE " + qualify(table) + " IS " + HAS_ROWS, toWrite());
    }
    statements.update("ANALYZE " + qualify(table), toWrite());
    if (reader != null) {
      share(statements, table, reader);
    }
    String size = "SELECT pg_table_size(" + Sql.text(qualify(table)) + ")";
    return new TableSize(rows, statements.lookUp(size).get(0).number(0));
  }

  /** Readies the transaction for a query that reads sources or stored tables. */
  void prepareFor(JdbcRunner statements, String query) {
    citext.putOnPath(statements);
    requireIntact(statements, query);
  }

  /**
   * Fails if a query names a table that a crash or a failover has emptied, or that a standby cannot
   * read. A later crash ends the transaction, so the query itself is safe.
   */
  private void requireIntact(JdbcRunner statements, String query) {
    Set<String> named = tablesNamedIn(query);
    if (named.isEmpty()) {
      return;
    }
    List<String> lost = statements.lookUpTexts(LOST.formatted(Sql.texts(named), HAS_ROWS));
    if (!lost.isEmpty()) {
      throw new QuernException(
          ErrorCode.UNKNOWN_TABLE,
          "the rows of table %s were lost when PostgreSQL crashed or changed servers"
              .formatted(lost.get(0)));
    }
  }

  /** Returns the names in a query that {@link #qualify} wrote. */
  private Set<String> tablesNamedIn(String query) {
    List<Token> tokens = SqlText.of(query, Language.QUERY).tokens();
    String schema = Sql.name(name);
    return IntStream.range(2, tokens.size())
        .filter(
            i ->
                tokens.get(i - 1).getType() == SqlLexer.DOT
                    && tokens.get(i - 2).getText().equals(schema))
        .mapToObj(i -> schema + "." + tokens.get(i).getText())
        .collect(toCollection(LinkedHashSet::new));
  }

  /** Fails if the transaction read a table that is newer than itself, and so seemed empty. */
  void confirmReads(JdbcRunner statements) {
    if (!statements.lookUp(READ_TOO_NEW.formatted(Sql.text(name))).isEmpty()) {
      throw new SourceChangedException("a materialization was replaced as it was being read");
    }
  }

  void drop(JdbcRunner statements, String table) {
    // A login that cannot write would be refused even where there is nothing to drop.
    if (tables(statements).contains(table)) {
      statements.update("DO " + Sql.text(DROP.formatted(qualify(table))), "to own table " + table);
      String gone = "SELECT to_regclass(" + Sql.text(qualify(table)) + ") IS NULL";
      if (!statements.lookUp(gone).get(0).flag(0)) {
        throw new SourceChangedException("table " + table + " is in use by an open transaction");
      }
    }
  }

  Set<String> tables(JdbcRunner statements) {
    String sql =
        "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
            + " WHERE relkind = 'r' AND nspname = "
            + Sql.text(name);
    return Set.copyOf(statements.lookUpTexts(sql));
  }

  private void share(JdbcRunner statements, String table, String login) {
    // Behind a pooler or a proxy, a login's name may not be that of a role.
    String role =
        "SELECT 1 FROM pg_roles WHERE rolname <> current_user AND rolname = " + Sql.text(login);
    if (statements.lookUp(role).isEmpty()) {
      return;
    }
    statements.update("GRANT SELECT ON " + qualify(table) + " TO " + Sql.name(login), toWrite());
    if (!canEnter(statements, login)) {
      statements.update(
          "GRANT USAGE ON SCHEMA " + Sql.name(name) + " TO " + Sql.name(login), toWrite());
      // PostgreSQL only warns about a grant that the grantor may not make.
      if (!canEnter(statements, login)) {
        throw new QuernException(
            ErrorCode.MISSING_PRIVILEGE,
            "user %s needs USAGE on schema %s on PostgreSQL, to read materializations"
                .formatted(login, name));
      }
    }
  }

  private boolean canEnter(JdbcRunner statements, String login) {
    String sql =
        "SELECT has_schema_privilege(%s, %s, 'USAGE')".formatted(Sql.text(login), Sql.text(name));
    return statements.lookUp(sql).get(0).flag(0);
  }

  private String toWrite() {
    return "to write, with USAGE and CREATE on schema " + name + ",";
  }
}
