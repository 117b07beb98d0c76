package dev.quern.connector.trino;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engine")
class TrinoWarehouseTest extends WarehouseContract {
  private static final long LONGEST_SEQUENCE = 100_000_000;
  private static ScratchDatabase database;

  @BeforeAll
  static void connect() {
    database = ScratchDatabase.on(Engine.TRINO);
  }

  @AfterEach
  void clear() {
    database.execute(
        "DROP TABLE IF EXISTS numbers",
        "DROP SCHEMA IF EXISTS " + database.config().schema() + " CASCADE");
  }

  @AfterAll
  static void disconnect() {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void aSmallTableIsOneFileInTheOrderOfItsQuery() {
    try (Warehouse trino = openWarehouse();
        Session writer = trino.open(TrinoFixture.WORK)) {
      writer.createTable(
          "sorted",
          "SELECT n % 5000 AS k FROM " + series(50_000) + " GROUP BY 1 ORDER BY 1 NULLS LAST");
      String table = trino.qualify("sorted");
      assertThat(
              TrinoFixture.rows(writer, "SELECT DISTINCT \"$path\" FROM " + table, DataType.TEXT))
          .hasSize(1);
      assertThat(TrinoFixture.rows(writer, "SELECT k FROM " + table, DataType.BIGINT))
          .extracting(row -> (Long) row.get(0))
          .hasSize(5000)
          .isSorted();
    }
  }

  @Override
  protected Warehouse openWarehouse() {
    return database.config().open(Path.of(""), 0);
  }

  @Override
  protected String schema() {
    return database.schema();
  }

  /** The file metastore of a test server loses tables whose names need escaping in a path. */
  @Override
  protected String oddName() {
    return "odd-name";
  }

  @Override
  protected String instantType() {
    return "TIMESTAMP(6) WITH TIME ZONE";
  }

  @Override
  protected void append(TableName table, long... values) {
    database.execute(
        "CREATE TABLE IF NOT EXISTS " + table + " (n bigint)",
        "INSERT INTO " + table + " " + select(values));
  }

  @Override
  protected void replace(TableName table, long... values) {
    database.execute("CREATE OR REPLACE TABLE " + table + " AS " + select(values));
  }

  @Override
  protected String series(long count) {
    return count > LONGEST_SEQUENCE
        ? TrinoFixture.ENDLESS
        : "TABLE(sequence(start => 0, stop => " + (count - 1) + ")) AS series (n)";
  }

  private static String select(long... values) {
    return Arrays.stream(values)
        .mapToObj(value -> "BIGINT '" + value + "'")
        .collect(joining(", ", "SELECT n FROM (VALUES ", ") AS t (n)"));
  }
}
