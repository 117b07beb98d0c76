package dev.quern.connector.pgcatalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.Query;
import dev.quern.bi.catalog.QueryKind;
import dev.quern.bi.error.PgException;
import dev.quern.bi.session.KnownSettings;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.connector.pgcatalog.translate.CatalogQueryDetector;
import dev.quern.model.error.Cancellation;
import dev.quern.sql.Language;
import dev.quern.sql.SqlText;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.antlr.v4.runtime.Token;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PgCatalogTest {
  private static final String ENDLESS =
      "SELECT max(a.attnum * b.attnum + c.attnum * d.attnum) FROM pg_attribute a, pg_attribute b, pg_attribute c, pg_attribute d";
  private static final Library LIBRARY = new Library(Duration.ofSeconds(60));

  @AfterAll
  static void stop() {
    LIBRARY.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "select 'alive' ok",
        "SELECT pg_catalog.version()",
        "SELECT user",
        "SELECT * FROM current_schema()",
        "WITH v AS (SELECT version()) SELECT * FROM v",
        "SELECT 1 FROM loans, pg_class",
        "(SELECT 1 FROM (pg_am a JOIN loans ON true))",
        "SELECT mode() WITHIN GROUP (ORDER BY relname) FROM pg_class",
        "SELECT * FROM pg_catalog.pg_nothing"
      })
  void claims(String sql) {
    assertThat(LIBRARY.catalog.claims(SqlText.of(sql, Language.QUERY))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 + 1",
        "SELECT 1.5",
        "SELECT now()",
        "SELECT 1 FROM loans",
        "SELECT day, pg_user FROM loans ORDER BY day, pg_user",
        "SELECT current_user FROM loans",
        "SELECT current_user, mode() WITHIN GROUP (ORDER BY day) FROM loans",
        "SELECT 'pg_catalog.pg_class', day::pg_catalog.text FROM quern.public.columns",
        "SELECT extract(year FROM pg_user) FROM loans WHERE a IS DISTINCT FROM pg_class",
        "SELECT 1 AS oid, 2 AS user",
        "WITH loans AS (SELECT user FROM loans) SELECT * FROM loans",
        "DELETE FROM pg_class",
        "SELECT",
        "SELECT 1 AS",
        "SELECT ) FROM"
      })
  void leavesToTheViews(String sql) {
    assertThat(LIBRARY.catalog.claims(SqlText.of(sql, Language.QUERY))).isFalse();
  }

  @Test
  void readsEveryTableThatItLists() {
    List<String> tables =
        LIBRARY.rows("SELECT oid::regclass, relnatts FROM pg_class WHERE relkind = 'r'");
    assertThat(tables)
        .hasSizeGreaterThan(50)
        .allSatisfy(
            table -> {
              String[] cells = table.split("\\|", -1);
              assertThat(
                      LIBRARY
                          .answer(
                              Library.query("bo", "SELECT * FROM " + cells[0]), new Cancellation())
                          .columns())
                  .hasSize(Integer.parseInt(cells[1]));
            });
  }

  @Test
  void showsEachAccountOnlyItsOwn() {
    String sql =
        """
        SELECT relname FROM pg_class UNION SELECT description FROM pg_description UNION SELECT sql FROM quern.query_history
        UNION SELECT rolname FROM pg_roles UNION SELECT to_regclass(lower('SALARIES'))::text || '!'""";
    String[] secrets = {"salaries", "Secret", "SELECT 'by ana'", "ana", "salaries!"};
    for (int round = 0; round < 2; round++) {
      assertThat(LIBRARY.answer(Library.query("ana", sql), new Cancellation()).rows())
          .contains(secrets);
      assertThat(LIBRARY.rows(sql)).contains("loans", "SELECT 'by bo'").doesNotContain(secrets);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT * FROM pg_am, duckdb_tables()                                        | 42883
      SELECT * FROM pg_am, read_text('pom.xml')                                   | 42883
      SELECT * FROM pg_am, query('SELECT 1')                                      | 42883
      SELECT getenv('HOME') FROM pg_am                                            | 42883
      SELECT * FROM pg_am, duckdb_tables                                          | 42P01
      SELECT * FROM pg_am, "pom.xml"                                              | 42P01
      SELECT * FROM pg_am, 'pom.xml'                                              | 42601
      SELECT * FROM pg_am, system.pg_catalog.pg_class                             | 42P01
      SELECT * FROM pg_am, internal.names                                         | 42P01
      SELECT * FROM (WITH sqlite_master AS (SELECT 1) SELECT 1) a, sqlite_master  | 42704
      SELECT * FROM pg_am, (SHOW TABLES)                                          | 42P01
      WITH gone AS (DELETE FROM pg_am) SELECT 1                                   | 42601
      SELECT * FROM pg_am; DROP TABLE pg_am                                       | 42601
      SELECT current_setting('memory_limit')                                      | 42704
      SELECT * FROM pg_am JOIN loans ON true                                      | 42P01
      SELECT 1 FROM pg_am GROUP BY CUBE (oid)                                     | 0A000
      SELECT 1 FROM pg_am QUALIFY true                                            | 0A000
      SELECT rank() OVER w FROM pg_am WINDOW w AS ()                              | 0A000
      SELECT 1 FROM pg_am ORDER BY 1 FETCH FIRST 1 ROW WITH TIES                  | 0A000
      SELECT 1 FROM pg_am WHERE oid BETWEEN SYMMETRIC 3 AND 1                     | 0A000
      SELECT overlay(amname PLACING 'x' FROM 1) FROM pg_am                        | 0A000
      SELECT nothing FROM pg_am                                                   | 42703
      SELECT a.nothing FROM pg_am a                                               | 42703
      SELECT 'nothing'::regclass                                                  | 42P01
      SELECT amname::int FROM pg_am                                               | 22P02
      SELECT generate_series(1, 1000000000) FROM pg_am                            | 22000
      SELECT * FROM pg_attribute a, pg_attribute b                                | 54000
      SELECT array_agg(a.attname) FROM pg_attribute a, pg_attribute b, pg_class c | 53000
      """)
  void refuses(String sql, String state) {
    assertThatThrownBy(() -> LIBRARY.rows(sql))
        .isInstanceOfSatisfying(
            PgException.class,
            failure ->
                assertThat(failure.state().code()).as(failure.getMessage()).isEqualTo(state));
    assertThat(LIBRARY.rows("SELECT amname FROM pg_am")).containsExactly("heap");
  }

  @Test
  void refusesWhatIsTooDeep() {
    assertThatThrownBy(
            () -> LIBRARY.rows("SELECT " + "(".repeat(5_000) + "user" + ")".repeat(5_000)))
        .hasMessageContaining("too deeply");
    assertThatThrownBy(
            () -> LIBRARY.rows("SELECT " + "quote_ident(".repeat(30) + "user" + ")".repeat(30)))
        .hasMessageContaining("too complex");
  }

  @Test
  void ownsTheErrorOfAQueryThatIsTooLongToParse() {
    String sql = "SELECT relname FROM pg_class WHERE oid IN (1" + ", 1".repeat(30_000) + ")";
    assertThat(new CatalogQueryDetector().kindOf(SqlText.of(sql, Language.QUERY)))
        .isEqualTo(QueryKind.CATALOG);
    assertThatThrownBy(() -> LIBRARY.rows(sql)).hasMessageContaining("too long");
  }

  @Test
  void needsLittleOfTheCallersStack() throws Exception {
    String sql = "SELECT oid" + " + 1".repeat(300) + " FROM pg_am";
    var query = new FutureTask<>(() -> LIBRARY.rows(sql));
    new Thread(null, query, "caller", 512 << 10).start();

    assertThat(query.get()).containsExactly("302");
  }

  @Test
  void matchesManyWildcardsAndALongChainOfAlternatives() {
    String text = "'" + "a".repeat(200) + "' || relname";
    for (String test :
        List.of(
            " ILIKE '" + "%a".repeat(30) + "%#'",
            " LIKE '_" + "%a".repeat(30) + "%#'",
            " ~ '(?s)." + ".*a".repeat(30) + ".*#'",
            " = ''" + " OR (oid = 0 AND relname = 'x')".repeat(3_000))) {
      assertThat(LIBRARY.rows("SELECT 1 FROM pg_class WHERE " + text + test)).isEmpty();
    }
    assertThat(LIBRARY.rows("SELECT relname FROM pg_class WHERE relname ILIKE 'P%\\_C%L_S%S'"))
        .containsExactly("pg_class");
  }

  @ParameterizedTest
  @CsvSource({
    "+05:30, 2024-01-02 01:30:00",
    "-09:30, 2024-01-01 10:30:00",
    "+02:00, 2024-01-01 22:00:00"
  })
  void computesInAZoneThatIsAnOffset(ZoneOffset zone, String local) {
    var caller =
        new Caller(new Library.Reader("bo"), "bo", 7, zone, KnownSettings.defaults(), Map.of());
    var statement =
        SqlText.of("SELECT as_of::timestamp FROM quern.materializations", Language.QUERY);
    assertThat(LIBRARY.answer(new Query(statement, List.of(), caller), new Cancellation()).rows())
        .containsExactly(local);
  }

  @Test
  void refusesValuesThatMultiply() {
    assertThatThrownBy(
            () ->
                LIBRARY.rows(
                    "SELECT " + "replace(".repeat(7) + "user" + ", 'b', 'bbbbbbbbbb')".repeat(7)))
        .hasMessageContaining("may grow");
    assertThatThrownBy(
            () ->
                LIBRARY.rows(
                    "SELECT s || s AS s FROM (".repeat(20) + "SELECT user AS s" + ") t".repeat(20)))
        .hasMessageContaining("may grow");
  }

  @Test
  void failsCleanlyOnAnyPrefixOfAQuery() {
    String sql =
        "WITH t(a) AS (SELECT ARRAY[1]::int2[]) SELECT DISTINCT (a)[1], CASE WHEN 1 NOT IN (2) THEN trim(both 'x' from user) END "
            + "FROM t LEFT JOIN pg_am m ON m.amname OPERATOR(pg_catalog.~) 'h' WHERE 1 = ANY (a) ORDER BY 1 NULLS LAST LIMIT 1";
    assertThat(LIBRARY.rows(sql)).containsExactly("1|bo");
    for (Token token : SqlText.of(sql, Language.QUERY).tokens()) {
      Throwable failure =
          catchThrowable(() -> LIBRARY.rows(sql.substring(0, token.getStartIndex())));
      assertThat(failure == null || failure instanceof PgException)
          .as("%s before %s", failure, token)
          .isTrue();
    }
  }

  @Test
  void typesParametersByTheirPlaceAndKeepsTheirTextAsText() {
    String sql =
        "SELECT $1, relname FROM pg_class WHERE oid = ANY ($2) AND relnatts > $3 AND relname LIKE $4 LIMIT $5";
    Parameter[] open = new Parameter[5];
    Arrays.fill(open, new Parameter(PgType.UNKNOWN, null));
    assertThat(LIBRARY.catalog.describe(Library.query("bo", sql, open)).parameters())
        .containsExactly(PgType.TEXT, PgType.OID_ARRAY, PgType.INT2, PgType.NAME, PgType.INT8);

    Query bound =
        Library.query(
            "bo",
            sql,
            new Parameter(PgType.TEXT, "it's \\' -- ?"),
            new Parameter(PgType.OID_ARRAY, List.of(1259L)),
            new Parameter(PgType.INT2, 1L),
            new Parameter(PgType.VARCHAR, "pg%"),
            new Parameter(PgType.UNKNOWN, "1"));
    assertThat(LIBRARY.answer(bound, new Cancellation()).rows())
        .containsExactly("it's \\' -- ?|pg_class");
  }

  @Test
  void stopsWhenCancelled() {
    var cancellation = new Cancellation();
    cancellation.cancel("enough");
    assertThatThrownBy(() -> LIBRARY.answer(Library.query("bo", ENDLESS), cancellation))
        .hasMessage("enough");
  }

  @Test
  void stopsAtItsTimeLimit() {
    try (var hasty = new Library(Duration.ZERO)) {
      assertThatThrownBy(() -> hasty.rows(ENDLESS)).hasMessageContaining("may take at most");
    }
  }
}
