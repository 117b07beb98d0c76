package dev.quern.connector.duckdb.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbInstanceTest {
  private DuckDbInstance database;

  @BeforeEach
  void open(@TempDir Path dir) {
    database = new DuckDbInstance(new DatabaseFile(dir), Map.of());
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void startsAgainAfterACheckpointFails() {
    change("CREATE TABLE quern_store.t AS SELECT 7 AS n");
    change("SET debug_checkpoint_abort = 'before_header'");

    assertFails(() -> change("CHECKPOINT quern_store"), ErrorCode.STORAGE_FAILURE);
    assertThat(number("SELECT n FROM quern_store.t")).isEqualTo(7L);
  }

  @Test
  void survivesTheDeepestExpressionAndRefusesADeeperOne() {
    change("SET GLOBAL disabled_optimizers = 'common_subexpressions'");

    assertThat(number("SELECT n" + " + n".repeat(990) + " FROM range(1, 2) t(n)")).isEqualTo(991L);
    assertFails(() -> number("SELECT 1" + " + 1".repeat(5_000)), ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void survivesChainsOfEveryLengthOnEitherThread() {
    change("SET GLOBAL disabled_optimizers = 'common_subexpressions'");
    String column = "a_long_name";
    for (long terms = 100; terms < 990; terms += 40) {
      for (String plus : List.of("+", " + ")) {
        String chain = column + (plus + column).repeat((int) terms);
        assertThat(number("SELECT " + chain + " FROM range(1, 2) t(" + column + ")"))
            .isEqualTo(terms + 1);
      }
    }
  }

  @Test
  void findsTheLeastValueAfterALesserOneIsDeleted() {
    // Two row groups, which start with 0 and 1.
    change(
        "CREATE TABLE quern_store.t AS SELECT CASE range WHEN 0 THEN 0 WHEN 122880 THEN 1"
            + " ELSE 100 + range % 1000 END AS n FROM range(245760)");
    change("DELETE FROM quern_store.t WHERE n = 0");

    assertThat(number("SELECT n FROM quern_store.t ORDER BY n LIMIT 1")).isEqualTo(1L);
  }

  @Test
  void explainsAnOverflowOfWideIntegers() {
    for (String sql : List.of("CAST(1e37 AS HUGEINT) * 100", "CAST(repeat('9', 40) AS HUGEINT)")) {
      assertThatThrownBy(() -> number("SELECT " + sql))
          .hasMessageContaining("decimal is out of range");
    }
  }

  private void change(String sql) {
    try (DuckDbStatement execution = new DuckDbStatement(database)) {
      execution.inTransaction("", statement -> statement.execute(sql));
    }
  }

  private Object number(String sql) {
    try (DuckDbStatement execution = new DuckDbStatement(database);
        Rows rows = execution.query(sql, List.of(DataType.BIGINT))) {
      return rows.next()[0];
    }
  }

  private static void assertFails(Runnable statement, ErrorCode code) {
    assertThatThrownBy(statement::run)
        .isInstanceOfSatisfying(QuernException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
