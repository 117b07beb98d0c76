package dev.quern.migration.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.table.Catalog;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregateQueryTest {
  private static final Map<String, List<Column>> TABLES =
      Map.of(
          "sales",
              List.of(
                  new Column("shop", DataType.INTEGER),
                  new Column("units", DataType.INTEGER),
                  new Column("price", DataType.decimal(9, 2)),
                  new Column("day", DataType.DATE)),
          "shops",
              List.of(new Column("shop", DataType.INTEGER), new Column("city", DataType.TEXT)));

  private record Shops() implements Catalog {
    @Override
    public boolean hasSketches() {
      return false;
    }

    @Override
    public Optional<List<Column>> columns(TableName table) {
      return Optional.ofNullable(TABLES.get(table.toString()));
    }

    @Override
    public List<TableName> tablesNear(TableName table) {
      return List.of();
    }

    @Override
    public Optional<EngineFunction> function(FunctionCall call) {
      return Optional.empty();
    }
  }

  @Test
  void readsEverySpellingOfAQueryAlike() {
    AggregateQuery commas =
        read(
            Engine.DUCKDB,
            "SELECT city, sum(units) n FROM sales s, shops h WHERE s.shop = h.shop AND price > 1 GROUP BY 1");
    AggregateQuery nested =
        read(
            Engine.DUCKDB,
            "WITH dear AS (SELECT shop, units u FROM sales WHERE 1 < price) SELECT city, sum(u) n FROM dear JOIN shops USING (shop) GROUP BY city");

    assertThat(Term.values(nested.conditions()))
        .hasSize(2)
        .hasSameElementsAs(Term.values(commas.conditions()));
    assertThat(nested.outputs()).isEqualTo(commas.outputs());
  }

  @Test
  void keepsWhatDiffersBetweenEngines() {
    String sql = "SELECT sum(units) / count(*) a, avg(price) b FROM sales ORDER BY 1 DESC";
    Function<Engine, List<String>> types =
        engine ->
            read(engine, sql).outputs().stream().map(it -> it.term().type().toString()).toList();

    assertThat(types.apply(Engine.DUCKDB)).containsExactly("double", "decimal(38,20)");
    assertThat(types.apply(Engine.POSTGRES)).containsExactly("bigint", "decimal(38,20)");
    assertThat(types.apply(Engine.TRINO)).containsExactly("bigint", "decimal(9,2)");
    assertThat(read(Engine.POSTGRES, sql).order().get(0).direction().nullsFirst()).isTrue();
    assertThat(read(Engine.TRINO, sql).order().get(0).direction().nullsFirst()).isFalse();
  }

  @Test
  void readsAnIntervalAsTpchWritesIt() {
    String sql = "SELECT count(*) FROM sales WHERE day <= date '1998-12-01' - interval '90' day";

    assertThat(read(Engine.POSTGRES, sql + " (3)")).isEqualTo(read(Engine.POSTGRES, sql));
  }

  @Test
  void passesOverDuckDbsOrderByAllUnlessItPicksRows() {
    String sql = "SELECT shop, count(*) FROM sales GROUP BY ALL";

    assertThat(read(Engine.DUCKDB, sql + " ORDER BY ALL;")).isEqualTo(read(Engine.DUCKDB, sql));
    assertThatThrownBy(() -> read(Engine.DUCKDB, sql + " ORDER BY ALL LIMIT 1"))
        .hasMessageContaining("ALL");
  }

  @Test
  void readsDuckDbsDivisionOfIntegersOnly() {
    String sql =
        "SELECT units%s2 * 3 a, sum(units) %s count(*) b FROM sales WHERE '//' <> '' GROUP BY 1";

    assertThat(read(Engine.DUCKDB, sql.formatted("//", "//")))
        .isEqualTo(read(Engine.TRINO, sql.formatted("/", "/")));
    assertThatThrownBy(() -> read(Engine.DUCKDB, "SELECT sum(floor(price) // 2) FROM sales"))
        .hasMessageContaining("other than integers");
  }

  @Test
  void refusesFloatsOf32Bits() {
    String sql = "SELECT sum(CAST(price AS %s)) FROM sales";

    assertThat(read(Engine.POSTGRES, sql.formatted("float")))
        .isEqualTo(read(Engine.POSTGRES, sql.formatted("float8")));
    assertThatThrownBy(() -> read(Engine.DUCKDB, sql.formatted("float")))
        .hasMessageContaining("32 bits");
    assertThatThrownBy(() -> read(Engine.POSTGRES, sql.formatted("real")))
        .hasMessageContaining("32 bits");
  }

  @Test
  void refusesAWarehouseFunctionThatWouldMissTheTimeZone() {
    String sql = "SELECT to_char(day::timestamptz, 'HH24'), count(*) FROM sales GROUP BY 1";

    assertThatThrownBy(
            () ->
                AggregateQuery.read(
                    sql,
                    0,
                    new Shops(),
                    Engine.POSTGRES.connector().nativeSql(),
                    ZoneId.of("Asia/Tokyo")))
        .hasMessageContaining("would read a time in UTC");
  }

  @Test
  void findsTheQueriesOfAScript() {
    List<ScriptStatement> statements =
        ScriptStatement.split(
            """
        DROP TABLE gold.a; -- ; not an end
        CREATE OR REPLACE TABLE gold."A" (x, y) WITH (format = 'PARQUET') AS
        SELECT ';' WITH NO DATA;
        INSERT INTO b (SELECT 2);
        SELECT 3 INTO TABLE c.d FROM e
        """);

    assertThat(statements)
        .containsExactly(
            new ScriptStatement(
                ScriptStatement.Kind.HOUSEKEEPING, 1, null, List.of(), "DROP TABLE gold.a"),
            new ScriptStatement(
                ScriptStatement.Kind.CREATE,
                3,
                TableName.of("gold", "a"),
                List.of("x", "y"),
                "SELECT ';'"),
            new ScriptStatement(
                ScriptStatement.Kind.INSERT, 4, TableName.of("b"), List.of(), "(SELECT 2)"),
            new ScriptStatement(
                ScriptStatement.Kind.CREATE,
                5,
                TableName.of("c", "d"),
                List.of(),
                "SELECT 3" + " ".repeat(16) + "FROM e"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      CREATE VIEW IF NOT EXISTS v (end, b) AS SELECT 1 view, (( | CREATE v [end, b] SELECT 1 view, ((
      CREATE TABLE " AS SELECT 1                    | CREATE " [] SELECT 1
      CREATE TABLE t (a int, b int AS (a + 1))      | HOUSEKEEPING null []
      INSERT INTO t (a, b) WITH c AS (FROM d) FROM c | INSERT t [a, b] WITH c AS (FROM d) FROM c
      INSERT OR REPLACE INTO t BY NAME SELECT 1     | CREATE t [] SELECT 1
      INSERT OVERWRITE TABLE t PARTITION (a = 1) (SELECT 1) UNION SELECT 2 | INSERT t [] (SELECT 1) UNION SELECT 2
      INSERT INTO t VALUES (1)                      | OTHER null []
      DELETE FROM t USING (SELECT 1 WHERE a) u      | HOUSEKEEPING null []
      DELETE FROM t WHERE a                         | PARTIAL_DELETE null []
      """)
  void classifiesAStatementWhateverItsQuery(String sql, String expected) {
    List<ScriptStatement> statements = ScriptStatement.split(sql + ";\nSELECT 2");
    ScriptStatement first = statements.get(0);

    assertThat("%s %s %s %s".formatted(first.kind(), first.target(), first.columns(), first.sql()))
        .isEqualTo(first.target() == null ? expected + " " + sql : expected);
    assertThat(statements).extracting(ScriptStatement::line).containsExactly(1, 2);
  }

  private static AggregateQuery read(Engine engine, String sql) {
    return AggregateQuery.read(sql, 0, new Shops(), engine.connector().nativeSql(), ZoneOffset.UTC);
  }
}
