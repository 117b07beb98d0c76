package dev.quern.server.query;

import dev.quern.bi.backend.Account;
import dev.quern.bi.backend.Caller;
import dev.quern.bi.backend.HeapShare;
import dev.quern.bi.backend.Query;
import dev.quern.bi.backend.ResultSink;
import dev.quern.bi.catalog.QueryKind;
import dev.quern.bi.catalog.tables.SystemTable;
import dev.quern.bi.error.PgException;
import dev.quern.bi.session.KnownSettings;
import dev.quern.bi.type.Parameter;
import dev.quern.bi.type.PgType;
import dev.quern.bi.type.ResultColumn;
import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Identity;
import dev.quern.model.access.Requester;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.view.Views;
import dev.quern.server.catalog.CatalogService;
import dev.quern.server.catalog.ServerAccount;
import dev.quern.server.config.Limits;
import dev.quern.server.project.LiveProject;
import dev.quern.sql.Language;
import dev.quern.sql.ParseTrees;
import dev.quern.sql.Quoting;
import dev.quern.sql.SqlParser.TableContext;
import dev.quern.sql.SqlText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the catalog queries that come over HTTP, in the types that other answers have. */
public final class CatalogAnswers {
  private final CatalogService catalog;
  private final LiveProject project;
  private final StatementPlanner planner;
  private final Limits limits;

  public CatalogAnswers(
      CatalogService catalog, LiveProject project, StatementPlanner planner, Limits limits) {
    this.catalog = catalog;
    this.planner = planner;
    this.project = project;
    this.limits = limits;
  }

  /** Returns empty for a statement that {@link QueryService} is to answer or refuse. */
  public Optional<Answer> answer(
      QueryRequest request, Cancellation cancellation, HeapShare.Claim claim) {
    if (request.sql().length() > limits.heap().sqlLength() || request.sql().indexOf('\0') >= 0) {
      return Optional.empty();
    }
    SqlText statement = planner.throttled(request.sql(), () -> catalogQuery(request)).orElse(null);
    if (statement == null) {
      return Optional.empty();
    }
    var collector = new AnswerCollector(limits.heap().resultBytes(), claim);
    try {
      catalog.run(query(statement, request), request.id(), new Converter(collector), cancellation);
    } catch (PgException failure) {
      throw failure.toQuernException(request.sql()).inQuery(request.id());
    }
    return Optional.of(collector.answer());
  }

  private Optional<SqlText> catalogQuery(QueryRequest request) {
    return Optional.of(SqlText.of(request.sql(), Language.QUERY))
        .filter(statement -> catalog.kindOf(statement) == QueryKind.CATALOG)
        .filter(statement -> !readsView(statement, request.requester().viewer()));
  }

  /** A view may be named like a system table. Over HTTP, the bare name then means the view. */
  private boolean readsView(SqlText statement, Identity viewer) {
    for (TableContext table : tables(statement)) {
      List<String> path =
          table.qualifiedName() == null ? List.of() : Quoting.parts(table.qualifiedName());
      if (path.size() == 1 && SystemTable.find(path).isPresent()) {
        Views views = project.listViews().seenBy(viewer);
        if (views.find(path.get(0)).isPresent() || views.isBroken(path.get(0))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Finds none in text that is over a limit or does not parse, which the catalog then refuses. */
  private List<TableContext> tables(SqlText statement) {
    try {
      limits.sql().check(statement);
      return ParseTrees.findAll(statement.query(), TableContext.class);
    } catch (QuernException invalid) {
      return List.of();
    }
  }

  private static Query query(SqlText statement, QueryRequest request) {
    String user = request.requester().account();
    var account = new RequestAccount(request.requester(), request.actor());
    ZoneId zone = request.settings().zone();
    return new Query(
        statement,
        request.params().stream().map(value -> new Parameter(parameterType(value), value)).toList(),
        new Caller(account, user, 0, zone, KnownSettings.initial(user, zone), Map.of()));
  }

  private static PgType parameterType(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .filter(Objects::nonNull)
          .findFirst()
          .map(CatalogAnswers::parameterType)
          .orElse(PgType.TEXT)
          .array();
    } else if (value instanceof Long) {
      return PgType.INT8;
    } else if (value instanceof Number) {
      return value instanceof BigDecimal ? PgType.NUMERIC : PgType.FLOAT8;
    }
    return value instanceof Boolean ? PgType.BOOL : PgType.UNKNOWN;
  }

  /** The one who sent a request, whose rights were looked up when it came. */
  private record RequestAccount(Requester requester, Actor actor) implements ServerAccount {
    @Override
    public String name() {
      return requester.viewer().name();
    }

    @Override
    public Account actingFor(String viewer) {
      throw new QuernException(ErrorCode.FORBIDDEN, "a request cannot change its viewer");
    }
  }

  /** Turns PostgreSQL's types and values into Quern's fewer ones. */
  private record Converter(RowSink sink) implements ResultSink {
    @Override
    public void start(List<ResultColumn> columns, List<String> notices) {
      List<Column> converted =
          columns.stream().map(column -> new Column(column.name(), type(column.type()))).toList();
      sink.start(new ResultHeader(converted, List.of(), notices, ResultHeader.Source.ENGINE));
    }

    @Override
    public void accept(@Nullable Object[] row) {
      sink.accept(Arrays.stream(row).map(Converter::value).toArray());
    }

    private static @Nullable Object value(@Nullable Object value) {
      if (value instanceof List<?> list) {
        return list.stream().map(element -> Objects.toString(element, null)).toList();
      } else if (value instanceof Float number) {
        return Double.valueOf(number.toString());
      }
      return value instanceof Integer || value instanceof Short
          ? (Object) ((Number) value).longValue()
          : value;
    }

    private static DataType type(PgType type) {
      if (type.element() != null) {
        return DataType.TEXT_ARRAY;
      }
      return type.dataType().is(DataType.Kind.UNKNOWN) ? DataType.TEXT : type.dataType();
    }
  }
}
