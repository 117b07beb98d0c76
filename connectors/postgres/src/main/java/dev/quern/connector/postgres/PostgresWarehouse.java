package dev.quern.connector.postgres;

import dev.quern.connector.postgres.catalog.PostgresFunctions;
import dev.quern.connector.postgres.catalog.PostgresTable;
import dev.quern.connector.postgres.catalog.SourceCatalog;
import dev.quern.connector.postgres.version.RowScans;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.config.ConnectionConfig;
import dev.quern.warehouse.remote.JdbcRunner;
import dev.quern.warehouse.remote.RemoteEngine;
import java.util.List;
import java.util.Optional;

/** A warehouse on PostgreSQL 13 or later. Opening it does not need the server to be up. */
public final class PostgresWarehouse implements Warehouse {
  private static final Work DESCRIBING = Work.background(Work.Purpose.FRESHNESS, "");

  private final RemoteEngine remote;
  private final MaterializationSchema schema;
  private final RowScans scans = new RowScans();
  private final CitextOperators citext = new CitextOperators();

  public PostgresWarehouse(ConnectionConfig connection, String schema) {
    this.remote = new RemoteEngine(new PostgresDriverAdapter(), connection);
    this.schema = new MaterializationSchema(schema, connection.queries().user(), citext);
  }

  @Override
  public Connector connector() {
    return Connectors.get(PostgresConnector.class);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    try (JdbcRunner statements = new Transactions(remote, DESCRIBING).open()) {
      return new SourceCatalog(statements)
          .find(table)
          .map(PostgresTable::columns)
          .map(citext::notice);
    }
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    try (JdbcRunner statements = new Transactions(remote, DESCRIBING).open()) {
      return new PostgresFunctions(statements).find(call);
    }
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    try (JdbcRunner statements = new Transactions(remote, DESCRIBING).open()) {
      return new SourceCatalog(statements).near(table, schema.name());
    }
  }

  @Override
  public Session open(Work work) {
    return new PostgresSession(new Transactions(remote, work), schema, scans);
  }

  @Override
  public String qualify(String storedTable) {
    return schema.qualify(storedTable);
  }

  @Override
  public void close() {
    remote.close();
  }
}
