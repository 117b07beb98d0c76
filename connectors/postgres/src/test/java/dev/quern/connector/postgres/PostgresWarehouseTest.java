package dev.quern.connector.postgres;

import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.testing.WarehouseContract;
import dev.quern.warehouse.Warehouse;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("engine")
class PostgresWarehouseTest extends WarehouseContract {
  private static ScratchDatabase database;

  @BeforeAll
  static void connect() {
    database = ScratchDatabase.on(Engine.POSTGRES);
  }

  @AfterAll
  static void disconnect() {
    if (database != null) {
      database.close();
    }
  }

  /** Runs before the contract closes its session, whose locks would keep the tables. */
  @AfterEach
  void clear() {
    session.close();
    database.execute(
        "DROP TABLE IF EXISTS numbers",
        "DROP SCHEMA IF EXISTS " + database.config().schema() + " CASCADE");
  }

  @Override
  protected Warehouse openWarehouse() {
    return new PostgresWarehouse(database.config().connection(), database.config().schema());
  }

  @Override
  protected String schema() {
    return database.schema();
  }

  @Override
  protected void append(TableName table, long... values) {
    database.execute("CREATE TABLE IF NOT EXISTS " + table + " (n bigint)", insert(table, values));
  }

  @Override
  protected void replace(TableName table, long... values) {
    database.execute("DELETE FROM " + table + "; " + insert(table, values));
  }

  /** In the select list a series streams; in FROM it is stored first. */
  @Override
  protected String series(long count) {
    return "(SELECT generate_series(CAST(0 AS bigint), " + (count - 1) + ") AS n) AS series";
  }

  private static String insert(TableName table, long... values) {
    return "INSERT INTO " + table + " SELECT unnest(ARRAY" + Arrays.toString(values) + ")";
  }
}
