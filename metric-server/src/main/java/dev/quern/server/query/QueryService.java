package dev.quern.server.query;

import dev.quern.bi.backend.HeapShare;
import dev.quern.history.QueryRecord;
import dev.quern.materializer.Materializer;
import dev.quern.materializer.serving.ReadOptions;
import dev.quern.materializer.serving.Reading;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.plan.Planner;
import dev.quern.rewriter.plan.StatementSignature;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.rewriter.view.Views;
import dev.quern.server.admission.Admission;
import dev.quern.server.admission.Ticket;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.engine.WatchedWarehouse;
import dev.quern.server.project.LiveProject;
import dev.quern.server.query.ResultHeader.Source;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans, routes and runs statements, through the result cache. Safe for concurrent use. */
public final class QueryService {
  /** Each attempt avoids what spoiled the last, so only files that never rest use them all. */
  private static final int MAX_ATTEMPTS = 5;

  /** All the answers that are held whole may take as much as this many of the largest. */
  private static final int LARGEST_AT_ONCE = 3;

  /** A plan, and the views that were being served when it was made. */
  private record Planned(Plan plan, Views views) {}

  private final Planner planner;
  private final Admission admission;
  private final HeapShare answers;
  private final PlanningThrottle longStatements = new PlanningThrottle();
  private final LiveProject project;
  private final Materializer materializer;
  private final WatchedWarehouse warehouse;
  private final QueryLimits limits;
  private final QueryListener listener;
  private final Clock clock;
  private final ResultCache cache;
  private final StatementCache known;
  private final StatementRunner runner;
  private final PlanningAudit audit;
  private final Duration timeout;

  /** With the default limits on the shape of SQL and on queries at once. */
  public QueryService(
      LiveProject project,
      Materializer materializer,
      WatchedWarehouse warehouse,
      QueryLimits limits,
      Duration timeout,
      QueryListener listener,
      Clock clock) {
    this(
        project,
        materializer,
        warehouse,
        new Planner(),
        new Admission(ProjectConfig.DEFAULT.limits().queries(), (lane, waited) -> {}),
        limits,
        timeout,
        listener,
        clock);
  }

  public QueryService(
      LiveProject project,
      Materializer materializer,
      WatchedWarehouse warehouse,
      Planner planner,
      Admission admission,
      QueryLimits limits,
      Duration timeout,
      QueryListener listener,
      Clock clock) {
    this.planner = planner;
    this.admission = admission;
    this.project = project;
    this.materializer = materializer;
    this.warehouse = warehouse;
    this.limits = limits;
    this.answers =
        new HeapShare(
            Math.min(limits.resultBytes(), Long.MAX_VALUE / LARGEST_AT_ONCE) * LARGEST_AT_ONCE);
    this.listener = listener;
    this.clock = clock;
    this.cache = new ResultCache(limits.cacheBytes());
    this.known = new StatementCache(limits.cacheBytes() / 4);
    this.runner = new StatementRunner(warehouse, cache);
    this.timeout = timeout;
    this.audit = new PlanningAudit(materializer, clock);
  }

  /** The whole answer, if it is within {@link QueryLimits#resultBytes}. */
  public Answer answer(QueryRequest request) {
    return answer(request, new Cancellation());
  }

  /** The same, until another thread cancels it. */
  public Answer answer(QueryRequest request, Cancellation cancellation) {
    try (HeapShare.Claim claim = answers.claim()) {
      return answer(request, cancellation, claim);
    }
  }

  /** The same, on a claim to {@link #answers} that the caller closes when it lets the rows go. */
  public Answer answer(QueryRequest request, Cancellation cancellation, HeapShare.Claim claim) {
    var collector = new AnswerCollector(limits.resultBytes(), claim);
    stream(request, collector, cancellation);
    return collector.answer();
  }

  public HeapShare answers() {
    return answers;
  }

  /** Gives the rows to {@code sink} as the engine produces them, on the calling thread. */
  public void stream(QueryRequest request, RowSink sink) {
    stream(request, sink, new Cancellation());
  }

  /** The same, until another thread cancels it. */
  public void stream(QueryRequest request, RowSink sink, Cancellation cancellation) {
    Ticket ticket = admission.ticket(request.asker().viewer().name(), cancellation);
    QueryTrace trace = new QueryTrace(request, sink, ticket, clock);
    QueryRecord record;
    try (ticket) {
      record =
          replay(request, trace)
              ? trace.answered()
              : read(
                  request, cancellation, (plan, reading) -> deliver(request, plan, reading, trace));
    } catch (RuntimeException e) {
      ErrorCode code = e instanceof QuernException known ? known.code() : ErrorCode.INTERNAL;
      QueryRecord failed = trace.failed(code, e.getMessage());
      materializer.record(failed);
      listener.failed(code, failed);
      throw e instanceof QuernException known ? known.inQuery(request.id()) : e;
    }
    materializer.record(record);
    listener.answered(record);
  }

  /** Routes a statement without running it. */
  public Explanation explain(QueryRequest request) {
    return audit.explaining(request, () -> read(request, new Cancellation(), this::explanation));
  }

  /** Only plans the statement. */
  public List<Column> columns(QueryRequest request) {
    Plan plan =
        audit.describing(request, () -> limited(new Cancellation(), () -> plan(request).plan()));
    return plan.isExplain() ? Explanation.COLUMNS : plan.columns();
  }

  /** Types a statement whose parameters have only these types yet, some of them unknown. */
  public StatementSignature describe(QueryRequest request, List<DataType> declared) {
    Function<Views, StatementSignature> typing =
        views ->
            planner.describe(
                request.sql(), declared, seen(views, request), clock.instant(), request.zone());
    StatementSignature signature =
        audit.describing(
            request, () -> limited(new Cancellation(), () -> onViews(request, typing)));
    return signature.isExplain()
        ? new StatementSignature(signature.parameters(), Explanation.COLUMNS, true)
        : signature;
  }

  public ResultCache cache() {
    return cache;
  }

  private <T> T read(
      QueryRequest request, Cancellation cancellation, BiFunction<Planned, Reading, T> use) {
    return limited(cancellation, () -> readUntilSettled(request, use));
  }

  private <T> T limited(Cancellation cancellation, Supplier<T> work) {
    try {
      return warehouse.within(timeout, cancellation, work);
    } catch (StackOverflowError e) {
      throw new QuernException(ErrorCode.LIMIT_EXCEEDED, "The query nests too deeply", e);
    } catch (OutOfMemoryError e) {
      throw new QuernException(
          ErrorCode.OUT_OF_MEMORY, "the server's Java heap has no room for the query", e);
    }
  }

  private <T> T readUntilSettled(QueryRequest request, BiFunction<Planned, Reading, T> use) {
    ReadOptions options =
        request.caching() == QueryRequest.Caching.OFF
            ? request.options().uncached()
            : request.options();
    for (int attempt = 1; ; attempt++) {
      Planned planned = plan(request);
      try (Reading reading = materializer.read(planned.plan(), options)) {
        return use.apply(planned, reading);
      } catch (QuernException e) {
        if (e.code() != ErrorCode.SOURCE_CHANGED || attempt == MAX_ATTEMPTS) {
          throw Redaction.of(e, planned.plan());
        }
      }
    }
  }

  private Planned plan(QueryRequest request) {
    return onViews(
        request,
        views ->
            new Planned(
                planner.plan(
                    request.sql(),
                    request.params(),
                    seen(views, request),
                    clock.instant(),
                    request.zone()),
                views));
  }

  private <T> T onViews(QueryRequest request, Function<Views, T> planning) {
    if (request.sql().length() > limits.sqlLength()) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED,
          "the SQL is longer than "
              + limits.sqlLength()
              + " characters"
              + LimitText.key("sql_length"));
    }
    return longStatements.inTurn(request.sql(), () -> project.withViews(planning));
  }

  private static Views seen(Views views, QueryRequest request) {
    return views.seenBy(request.asker().viewer());
  }

  /** Serves a statement that has been asked before, if nothing that it rested on has changed. */
  private boolean replay(QueryRequest request, QueryTrace trace) {
    if (request.caching() == QueryRequest.Caching.OFF) {
      return false;
    }
    StatementCache.Known found =
        project.withViews(views -> known.find(request, views)).orElse(null);
    List<ServedRoute> routes =
        found == null ? null : materializer.renew(found.receipt()).orElse(null);
    if (found == null || routes == null) {
      return false;
    }
    List<@Nullable Object[]> rows = cache.find(found.rows()).orElse(null);
    if (rows == null) {
      return false;
    }
    trace.routed(found.isProbe() ? List.of() : routes);
    trace.start(
        new ResultHeader(found.plan().columns(), routes, found.plan().notices(), Source.CACHE));
    rows.forEach(trace::accept);
    return true;
  }

  private QueryRecord deliver(
      QueryRequest request, Planned planned, Reading reading, QueryTrace trace) {
    Plan plan = planned.plan();
    if (plan.isExplain()) {
      // Its routes stay out of the trace, as do those of a probe: they must not sway the advisor.
      explanation(planned, reading).writeTo(trace);
      return trace.answered();
    }
    if (!plan.isProbe()) {
      trace.routed(reading.routes());
    }
    // Most statements never come again, so one is remembered only when it has.
    runner
        .deliver(request, plan, reading, trace)
        .filter(key -> plan.isTimeless())
        .flatMap(
            key ->
                reading
                    .receipt()
                    .map(receipt -> new StatementCache.Known(plan, plan.isProbe(), receipt, key)))
        .ifPresent(answer -> known.put(request, planned.views(), answer));
    return trace.answered();
  }

  private Explanation explanation(Planned planned, Reading reading) {
    Plan plan = planned.plan();
    return new Explanation(
        reading.routes(),
        plan.notices(),
        Redaction.engineSql(plan, reading, warehouse.connector().dialect()));
  }
}
