package dev.quern.server.query;

import dev.quern.bi.backend.HeapShare;
import dev.quern.history.QueryRecord;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.ServingService;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Retry;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.plan.StatementSignature;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Ticket;
import dev.quern.server.config.Limits;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.engine.WatchedWarehouse;
import dev.quern.server.query.ResultHeader.Source;
import dev.quern.server.query.StatementPlanner.Planned;
import dev.quern.server.query.StatementRunner.Attempt;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans, routes and runs statements, through the result cache. It is safe for concurrent use. */
public final class QueryService {
  /** Each attempt avoids what spoiled the last, so only a source that never rests uses them all. */
  private static final int MAX_ATTEMPTS = 5;

  /** All the answers in memory together may take as much as this many of the largest size. */
  private static final int LARGEST_AT_ONCE = 3;

  private final StatementPlanner planner;
  private final ServingService serving;
  private final WatchedWarehouse warehouse;
  private final Admission admission;
  private final QueryRecorder recorder;
  private final Limits.Heap limits;
  private final Duration timeout;
  private final Clock clock;
  private final HeapShare answers;
  private final ResultCache cache;
  private final StatementCache statements;
  private final StatementRunner runner;

  public QueryService(
      StatementPlanner planner,
      ServingService serving,
      WatchedWarehouse warehouse,
      Admission admission,
      QueryRecorder recorder,
      ProjectConfig config,
      Clock clock) {
    this.planner = planner;
    this.serving = serving;
    this.warehouse = warehouse;
    this.admission = admission;
    this.recorder = recorder;
    this.limits = config.limits().heap();
    this.timeout = config.queryTimeout();
    this.clock = clock;
    this.answers =
        new HeapShare(
            Math.min(limits.resultBytes(), Long.MAX_VALUE / LARGEST_AT_ONCE) * LARGEST_AT_ONCE);
    this.cache = new ResultCache(limits.cacheBytes());
    this.statements = new StatementCache(limits.cacheBytes() / 4);
    this.runner = new StatementRunner(warehouse, cache);
  }

  /** Returns the whole answer, if it is within {@link Limits.Heap#resultBytes}. */
  public Answer answer(QueryRequest request) {
    try (HeapShare.Claim claim = answers.claim()) {
      return answer(request, new Cancellation(), claim);
    }
  }

  /**
   * Returns the whole answer, unless another thread cancels it. The caller closes its claim to
   * {@link #answers} when it lets the rows go.
   */
  public Answer answer(QueryRequest request, Cancellation cancellation, HeapShare.Claim claim) {
    var collector = new AnswerCollector(limits.resultBytes(), claim);
    stream(request, collector, cancellation);
    return collector.answer();
  }

  public HeapShare answers() {
    return answers;
  }

  /** Gives the rows to {@code sink} as the engine produces them, on the calling thread. */
  public void stream(QueryRequest request, RowSink sink, Cancellation cancellation) {
    Ticket ticket = admission.ticket(request.viewer(), cancellation);
    QueryTrace trace = new QueryTrace(request, sink, ticket, clock);
    QueryRecord record;
    try (ticket) {
      record =
          replay(request, trace)
              ? trace.answered()
              : routed(request, cancellation, attempt -> deliver(attempt, trace));
    } catch (RuntimeException e) {
      ErrorCode code = e instanceof QuernException known ? known.code() : ErrorCode.INTERNAL;
      recorder.ended(trace.failed(code, e.getMessage()));
      throw e instanceof QuernException known ? known.inQuery(request.id()) : e;
    }
    recorder.ended(record);
  }

  /** Routes a statement without running it. */
  public Explanation explain(QueryRequest request) {
    return recorder.explaining(
        request, () -> routed(request, new Cancellation(), this::explanation));
  }

  /** Returns the columns of a statement's result. It only plans the statement. */
  public List<Column> columns(QueryRequest request) {
    Plan plan = described(request, () -> planner.plan(request).plan());
    return plan.isExplain() ? Explanation.COLUMNS : plan.columns();
  }

  /** Infers the types of a statement's parameters and columns, given those that were declared. */
  public StatementSignature describe(QueryRequest request, List<DataType> declared) {
    StatementSignature signature = described(request, () -> planner.describe(request, declared));
    return signature.isExplain()
        ? new StatementSignature(signature.parameters(), Explanation.COLUMNS, true)
        : signature;
  }

  public ResultCache cache() {
    return cache;
  }

  /** Drivers describe most statements before they run them, so only a refusal is audited. */
  private <T> T described(QueryRequest request, Supplier<T> planning) {
    return recorder.auditingRefusal(
        "describe", request, () -> limited(new Cancellation(), deadline -> planning.get()));
  }

  private <T> T limited(Cancellation cancellation, Function<Deadline, T> work) {
    try {
      return warehouse.within(timeout, cancellation, work);
    } catch (StackOverflowError e) {
      throw new QuernException(ErrorCode.LIMIT_EXCEEDED, "The query nests too deeply", e);
    } catch (OutOfMemoryError e) {
      throw new QuernException(
          ErrorCode.OUT_OF_MEMORY, "the server's Java heap has no room for the query", e);
    }
  }

  /** Plans and routes a statement for {@code use}, and starts over if a source changes under it. */
  private <T> T routed(QueryRequest request, Cancellation cancellation, Function<Attempt, T> use) {
    return limited(
        cancellation,
        deadline -> Retry.onSourceChange(MAX_ATTEMPTS, n -> attempt(request, deadline, use)));
  }

  private <T> T attempt(QueryRequest request, Deadline deadline, Function<Attempt, T> use) {
    Planned planned = planner.plan(request);
    Plan plan = planned.plan();
    try (RoutedStatement statement = serving.route(plan, request.routingOptions(), deadline)) {
      return use.apply(new Attempt(plan, planned.views(), statement, deadline));
    } catch (QuernException e) {
      throw Redaction.of(e, plan);
    }
  }

  /** Serves a statement that has been asked before, if nothing that it depended on has changed. */
  private boolean replay(QueryRequest request, QueryTrace trace) {
    if (!request.settings().cache()) {
      return false;
    }
    StatementCache.Entry found =
        planner.withViews(views -> statements.find(request, views)).orElse(null);
    List<ServedRoute> routes =
        found == null ? null : serving.revalidate(found.validator()).orElse(null);
    if (found == null || routes == null) {
      return false;
    }
    List<@Nullable Object[]> rows = cache.find(found.rows()).orElse(null);
    if (rows == null) {
      return false;
    }
    trace.planned(found.plan());
    trace.routed(found.isProbe() ? List.of() : routes);
    trace.start(
        new ResultHeader(found.plan().columns(), routes, found.plan().notices(), Source.CACHE));
    rows.forEach(trace::accept);
    return true;
  }

  private QueryRecord deliver(Attempt attempt, QueryTrace trace) {
    Plan plan = attempt.plan();
    RoutedStatement statement = attempt.statement();
    trace.planned(plan);
    if (plan.isExplain()) {
      // Its routes stay out of the trace, as do those of a probe: they must not sway the advisor.
      explanation(attempt).writeTo(trace);
      return trace.answered();
    }
    if (!plan.isProbe()) {
      trace.routed(statement.routes());
    }
    // Most statements never come again, so one is remembered only after a hit in the result cache.
    ResultCache.Key key = runner.deliver(attempt, trace).orElse(null);
    if (key != null && plan.dependsOnlyOnTables()) {
      statement
          .validator()
          .map(validator -> new StatementCache.Entry(plan, plan.isProbe(), validator, key))
          .ifPresent(entry -> statements.put(trace.request(), attempt.views(), entry));
    }
    return trace.answered();
  }

  private Explanation explanation(Attempt attempt) {
    String sql =
        Redaction.engineSql(attempt.plan(), attempt.statement(), warehouse.connector().dialect());
    return new Explanation(attempt.statement().routes(), attempt.plan().notices(), sql);
  }
}
