package dev.quern.server.query;

import dev.quern.history.QueryRecord;
import dev.quern.model.error.ErrorCode;
import dev.quern.rewriter.plan.ParameterSettings;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.admission.Lane;
import dev.quern.server.admission.Ticket;
import dev.quern.warehouse.Cost;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes an answer on, noting what the history needs to know of it. */
final class QueryTrace implements RowSink {
  /** The history keeps no more of a statement's text. */
  private static final int KEPT_SQL_LENGTH = 64 * 1024;

  private final QueryRequest request;
  private final RowSink sink;
  private final Ticket ticket;
  private final Clock clock;
  private final Instant startedAt;
  private List<ServedRoute> routes = List.of();
  private ResultHeader.Source source = ResultHeader.Source.ENGINE;
  private ParameterSettings settings = ParameterSettings.NONE;
  private long rows;
  private Cost cost = Cost.NONE;

  QueryTrace(QueryRequest request, RowSink sink, Ticket ticket, Clock clock) {
    this.ticket = ticket;
    this.request = request;
    this.sink = sink;
    this.clock = clock;
    this.startedAt = clock.instant();
  }

  QueryRequest request() {
    return request;
  }

  void planned(Plan plan) {
    settings = plan.settings();
  }

  void routed(List<ServedRoute> chosen) {
    routes = chosen;
  }

  void awaitTurn(Lane lane) {
    ticket.enter(lane);
  }

  void spent(Cost more) {
    cost = cost.plus(more);
  }

  @Override
  public void start(ResultHeader header) {
    source = header.source();
    rows = 0;
    sink.start(header);
  }

  @Override
  public void accept(@Nullable Object[] row) {
    rows++;
    ticket.send(row, sink::accept);
  }

  /** Time in a queue is left out, or the advisor would take it for a cost of the query. */
  private Duration elapsed() {
    Duration elapsed = Duration.between(startedAt, clock.instant()).minus(ticket.waited());
    return elapsed.isNegative() ? Duration.ZERO : elapsed;
  }

  QueryRecord answered() {
    return ended(null);
  }

  QueryRecord failed(ErrorCode code, @Nullable String message) {
    return ended(new QueryRecord.Failure(code, code == ErrorCode.INTERNAL ? code.name() : message));
  }

  private QueryRecord ended(QueryRecord.@Nullable Failure failure) {
    String sql = request.sql();
    String kept = sql.length() > KEPT_SQL_LENGTH ? sql.substring(0, KEPT_SQL_LENGTH) + "…" : sql;
    return new QueryRecord(
        new QueryRecord.Submission(
            request.id(),
            startedAt,
            request.viewer(),
            request.actor(),
            kept + settings.asComment()),
        routes,
        elapsed(),
        failure == null ? rows : 0,
        source == ResultHeader.Source.CACHE,
        cost,
        failure);
  }
}
