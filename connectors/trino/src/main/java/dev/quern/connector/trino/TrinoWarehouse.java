package dev.quern.connector.trino;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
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
import dev.quern.warehouse.remote.Remote;
import dev.quern.warehouse.remote.Statements;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A Trino cluster, which need not be up when this is made. */
public final class TrinoWarehouse implements Warehouse {
  private static final Work DESCRIBING = Work.background(Work.Purpose.FRESHNESS, "");
  private static final int MAX_SUGGESTIONS = 1000;

  private final Names names;
  private final Store store;
  private final Remote remote;
  private final Sources sources = new Sources();
  private final Sources backgroundSources = new Sources();
  private final boolean hasOneLogin;

  /** {@code schema} holds Quern's own tables, and may be given as {@code catalog.schema}. */
  public TrinoWarehouse(ConnectionConfig connection, String schema) {
    this.names = Names.of(connection.url());
    this.hasOneLogin = connection.queries().equals(connection.background());
    this.store = new Store(names.store(schema));
    this.remote = new Remote(new TrinoProtocol(connection), connection);
  }

  @Override
  public Connector connector() {
    return Connectors.get(TrinoConnector.class);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return names
        .resolve(table)
        .flatMap(name -> unlessMissing(statements -> Field.of(name, statements)))
        .map(fields -> fields.stream().map(Field::column).toList());
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    try (Statements statements = remote.statements(DESCRIBING)) {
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
        store,
        () -> remote.statements(work));
  }

  @Override
  public String qualify(String storedTable) {
    return store.qualify(storedTable);
  }

  @Override
  public void close() {
    remote.close();
  }

  /** What the background login stores is served to the other, so both must see the same rows. */
  private Source findForBoth(FullName name, Statements background) {
    Source own = backgroundSources.find(name, background);
    try (Statements queries = remote.statements(DESCRIBING)) {
      Source seen = sources.find(name, queries);
      if (!(own instanceof View || seen instanceof View) || own.version().equals(seen.version())) {
        return own;
      }
      if (!own.isAsRead(background) || !seen.isAsRead(queries)) {
        throw Sources.changed(name);
      }
    }
    throw new QuernException(
        ErrorCode.MISSING_PRIVILEGE,
        "Quern's two logins may see different rows in %s; give both the same rights, row filters and masks"
            .formatted(name));
  }

  /** The tables of the same schema or, if that is misspelt, of the schema spelt most like it. */
  private static List<FullName> neighbours(FullName name, Statements statements) {
    String catalog = name.schema().catalog();
    String closest =
        "SELECT schema_name FROM %s.information_schema.schemata ORDER BY levenshtein_distance(schema_name, %s) LIMIT 1"
            .formatted(Sql.name(catalog), Sql.text(name.schema().name()));
    Schema schema = new Schema(catalog, statements.lookUp(closest, DataType.TEXT).get(0).text(0));
    String sql = "SELECT table_name" + schema.listedIn("tables") + " LIMIT " + MAX_SUGGESTIONS;
    return statements.lookUp(sql, DataType.TEXT).stream()
        .map(row -> schema.table(row.text(0)))
        .toList();
  }

  /** With as many parts as the user wrote, unless that would name another table. */
  private TableName spelt(FullName name, int parts) {
    TableName brief = new TableName(name.lastParts(parts));
    return names.resolve(brief).equals(Optional.of(name))
        ? brief
        : new TableName(name.lastParts(3));
  }

  private <T> Optional<T> unlessMissing(Function<Statements, T> lookUp) {
    try (Statements statements = remote.statements(DESCRIBING)) {
      return Optional.of(lookUp.apply(statements));
    } catch (QuernException e) {
      if (e.code() == ErrorCode.UNKNOWN_TABLE) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
