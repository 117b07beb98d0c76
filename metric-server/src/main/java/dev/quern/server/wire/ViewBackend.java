package dev.quern.server.wire;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Peer;
import dev.quern.model.access.Requester;
import dev.quern.model.error.Cancellation;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TypedValue;
import dev.quern.rewriter.plan.ParameterSettings;
import dev.quern.server.catalog.ServerAccount;
import dev.quern.server.query.QueryRequest;
import dev.quern.server.query.QueryService;
import dev.quern.server.query.ResultHeader;
import dev.quern.server.query.RowSink;
import java.security.Signature;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the protocol's queries on metric views. */
public final class ViewBackend implements Backend {
  private final QueryService queries;
  private final ZoneId zone;
  private final Consumer<Disconnect> onDisconnect;
  private final Function<ConnectRequest, SignIn> signIn;

  public ViewBackend(
      QueryService queries,
      ZoneId zone,
      Function<ConnectRequest, SignIn> signIn,
      Consumer<Disconnect> onDisconnect) {
    this.onDisconnect = onDisconnect;
    this.signIn = signIn;
    this.queries = queries;
    this.zone = zone;
  }

  @Override
  public SignIn signIn(ConnectRequest client) {
    return signIn.apply(client);
  }

  /** Lets anyone in. */
  public static SignIn trust(ConnectRequest client) {
    return new SignIn.Trusted(new Anyone(client.user(), Peer.overPostgres(client.address())));
  }

  @Override
  public void disconnected(Disconnect disconnect) {
    onDisconnect.accept(disconnect);
  }

  @Override
  public ZoneId defaultZone() {
    return zone;
  }

  @Override
  public Signature describe(Query query) {
    List<PgType> declared = query.parameters().stream().map(Parameter::type).toList();
    var found =
        queries.describe(request(query), declared.stream().map(ViewBackend::dataType).toList());
    List<PgType> types = new ArrayList<>(declared);
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i) == PgType.UNKNOWN) {
        var inferred = found.parameters().get(i);
        PgType type = PgType.of(inferred.type());
        types.set(i, inferred.isArray() ? type.array() : type);
      }
    }
    return new Signature(types, columns(found.columns()));
  }

  @Override
  public List<ResultColumn> columns(Query query) {
    return columns(queries.columns(request(query)));
  }

  @Override
  public void run(Query query, ResultSink sink, Cancellation cancellation) {
    queries.stream(request(query), new WireRows(sink), cancellation);
  }

  private static QueryRequest request(Query query) {
    Caller caller = query.caller();
    ServerAccount account = ServerAccount.of(caller.account());
    List<@Nullable Object> values = new ArrayList<>();
    query.parameters().forEach(parameter -> values.add(value(parameter)));
    var settings =
        new QueryRequest.Settings(
            caller.zone(),
            caller.isOn(Caller.CACHE),
            caller.isOn(Caller.MATERIALIZATIONS),
            ParameterSettings.of(caller.custom()));
    return QueryRequest.of(
        query.sql(), values, settings, account.requester(), account.actor().peer());
  }

  private static @Nullable Object value(Parameter parameter) {
    Object value = parameter.value();
    DataType type = dataType(parameter.type());
    boolean typesItself =
        type.is(DataType.Kind.UNKNOWN) || (type.is(DataType.Kind.DECIMAL) && value != null);
    return typesItself ? value : new TypedValue(value, type);
  }

  /** Text stays untyped, since drivers declare it for dates and numbers too. */
  private static DataType dataType(PgType type) {
    return type == PgType.NUMERIC ? DataType.decimal(18, 0) : type.dataType();
  }

  private static List<ResultColumn> columns(List<Column> columns) {
    return columns.stream().map(column -> ResultColumn.of(column.name(), column.type())).toList();
  }

  private record WireRows(ResultSink sink) implements RowSink {
    @Override
    public void start(ResultHeader header) {
      sink.start(columns(header.columns()), header.notices());
    }

    @Override
    public void accept(@Nullable Object[] row) {
      sink.accept(row);
    }
  }

  private record Anyone(String name, Peer peer) implements ServerAccount {
    @Override
    public Requester requester() {
      return Requester.unverified(name);
    }

    @Override
    public Actor actor() {
      return new Actor(name, name, peer);
    }

    @Override
    public Account actingFor(String viewer) {
      return new Anyone(viewer, peer);
    }
  }
}
