package dev.quern.connector.trino;

import dev.quern.connector.trino.catalog.TableNameResolver;
import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoFunctions;
import dev.quern.connector.trino.catalog.TrinoSchema;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.connector.trino.driver.TrinoDriverAdapter;
import dev.quern.connector.trino.version.SourceFinder;
import dev.quern.connector.trino.version.TrinoSource;
import dev.quern.connector.trino.version.TrinoView;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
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
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import dev.quern.warehouse.remote.RemoteEngine;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A warehouse on a Trino cluster. Opening it does not need the cluster to be up. */
public final class TrinoWarehouse implements Warehouse {
  private static final Work DESCRIBING = Work.background(Work.Purpose.FRESHNESS, "");
  private static final int MAX_SUGGESTIONS = 1000;

  private final TableNameResolver names;
  private final TrinoStorage storage;
  private final RemoteEngine remote;
  private final SourceFinder sources = new SourceFinder();
  private final SourceFinder backgroundSources = new SourceFinder();
  private final boolean hasOneLogin;

  /** {@code schema} holds Quern's own tables, and may be given as {@code catalog.schema}. */
  public TrinoWarehouse(ConnectionConfig connection, String schema) {
    this.names = TableNameResolver.of(connection.url());
    this.hasOneLogin = connection.queries().equals(connection.background());
    this.storage = new TrinoStorage(names.storageSchema(schema));
    this.remote = new RemoteEngine(new TrinoDriverAdapter(connection), connection);
  }

  @Override
  public Connector connector() {
    return Connectors.get(TrinoConnector.class);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return names
        .resolve(table)
        .flatMap(name -> unlessMissing(statements -> TrinoColumn.of(name, statements)))
        .map(fields -> fields.stream().map(TrinoColumn::column).toList());
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    try (JdbcRunner statements = remote.statements(DESCRIBING)) {
      return new TrinoFunctions(statements).find(call);
    }
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return names
        .resolve(table)
        .flatMap(name -> unlessMissing(statements -> neighbours(name, statements)))
        .orElse(List.of())
        .stream()
        .map(name -> spelt(name, table.parts().size()))
        .toList();
  }

  @Override
  public Session open(Work work) {
    return new TrinoSession(
        names,
        hasOneLogin || work.purpose().isForQueries() ? sources::find : this::findForBoth,
        storage,
        () -> remote.statements(work));
  }

  @Override
  public String qualify(String storedTable) {
    return storage.qualify(storedTable);
  }

  @Override
  public void close() {
    remote.close();
  }

  /** The query login is served what the background login stores, so both must see the same. */
  private TrinoSource findForBoth(TrinoTableName name, JdbcRunner background) {
    TrinoSource own = backgroundSources.find(name, background);
    try (JdbcRunner queries = remote.statements(DESCRIBING)) {
      TrinoSource seen = sources.find(name, queries);
      if (!(own instanceof TrinoView || seen instanceof TrinoView)
          || own.version().equals(seen.version())) {
        return own;
      }
      if (!own.isUnchanged(background) || !seen.isUnchanged(queries)) {
        throw SourceFinder.changed(name);
      }
    }
    throw new QuernException(
        ErrorCode.MISSING_PRIVILEGE,
        "Quern's two logins may see different rows in %s; give both the same rights, row filters and masks"
            .formatted(name));
  }

  /** Lists the tables of the same schema or, if that is misspelt, of the most similar one. */
  private static List<TrinoTableName> neighbours(TrinoTableName name, JdbcRunner statements) {
    String catalog = name.schema().catalog();
    String closest =
        "SELECT schema_name FROM %s.information_schema.schemata ORDER BY levenshtein_distance(schema_name, %s) LIMIT 1"
            .formatted(Sql.name(catalog), Sql.text(name.schema().name()));
    TrinoSchema schema = new TrinoSchema(catalog, statements.lookUp(closest).get(0).text(0));
    String sql = "SELECT table_name" + schema.listedIn("tables") + " LIMIT " + MAX_SUGGESTIONS;
    return statements.lookUpTexts(sql).stream().map(schema::table).toList();
  }

  /** Returns a name with as many parts as the user wrote, unless that would name another table. */
  private TableName spelt(TrinoTableName name, int parts) {
    TableName brief = new TableName(name.lastParts(parts));
    return names.resolve(brief).equals(Optional.of(name))
        ? brief
        : new TableName(name.lastParts(3));
  }

  private <T> Optional<T> unlessMissing(Function<JdbcRunner, T> lookUp) {
    try (JdbcRunner statements = remote.statements(DESCRIBING)) {
      return Optional.of(lookUp.apply(statements));
    } catch (QuernException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
