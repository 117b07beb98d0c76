package dev.quern.connector.postgres;

import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.testing.Engine;
import dev.quern.testing.ScratchDatabase;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A scratch database and a warehouse on it. */
@Tag("engine")
abstract class PostgresFixture {
  static final Work WORK = Work.background(Work.Purpose.REFRESH, "sales");

  ScratchDatabase database;
  Warehouse warehouse;
  private final List<String> roles = new ArrayList<>();

  @BeforeEach
  void open() {
    database = scratch();
    warehouse = new PostgresWarehouse(database.config().connection(), database.config().schema());
  }

  ScratchDatabase scratch() {
    return ScratchDatabase.on(Engine.POSTGRES);
  }

  @AfterEach
  void close() {
    if (database != null) {
      warehouse.close();
      roles.forEach(
          role -> database.execute("DROP OWNED BY " + role + " CASCADE", "DROP ROLE " + role));
      database.close();
    }
  }

  /** Creates a login that may enter the schema of the sources, and do nothing else. */
  String role(String job) {
    String role = database.schema() + "_" + job;
    database.execute(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT USAGE ON SCHEMA " + database.schema() + " TO " + role);
    roles.add(role);
    return role;
  }

  void logInAs(String queries, String background) {
    ConnectionConfig usual = database.config().connection();
    warehouse.close();
    warehouse =
        new PostgresWarehouse(
            new ConnectionConfig(
                usual.url(),
                new ConnectionConfig.Login(queries, null, Map.of()),
                new ConnectionConfig.Login(background, null, Map.of()),
                usual.maxConnections(),
                usual.connectTimeout(),
                usual.refreshTimeout()),
            database.config().schema());
  }

  Snapshot pin(String table) {
    try (Session session = warehouse.open(WORK)) {
      return session.pin(TableName.of(table.split("\\.", -1)));
    }
  }

  Object value(String sql, DataType type) {
    try (Session session = warehouse.open(new Work(Work.Purpose.QUERY, "sales", "ana"));
        Rows rows = session.query(sql, List.of(type))) {
      return rows.next()[0];
    }
  }
}
