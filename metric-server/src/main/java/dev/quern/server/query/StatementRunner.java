package dev.quern.server.query;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.backend.HeapShare;
import dev.quern.history.usage.MeteredSession;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.rewriter.plan.Plan;
import dev.quern.rewriter.view.Views;
import dev.quern.server.admission.Lane;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a routed statement: from the cache, from an identical run, or from its own. */
final class StatementRunner {
  private final Warehouse warehouse;
  private final ResultCache cache;
  private final SingleFlight singleFlight = new SingleFlight();

  /** This limits the copies being made for the cache, which last while their clients read. */
  private final HeapShare fills = HeapShare.oneIn(8);

  StatementRunner(Warehouse warehouse, ResultCache cache) {
    this.warehouse = warehouse;
    this.cache = cache;
  }

  /** One attempt at a statement. It is planned on {@code views}, and routed. */
  record Attempt(Plan plan, Views views, RoutedStatement statement, Deadline deadline) {
    ResultCache.Key key() {
      List<DataType> types = plan.columns().stream().map(Column::type).toList();
      return new ResultCache.Key(statement.sql().text(), types, statement.versions());
    }

    ResultHeader header(ResultHeader.Source source) {
      return new ResultHeader(plan.columns(), statement.routes(), plan.notices(), source);
    }
  }

  /** Returns the key of the cache entry that served it, if one did. */
  Optional<ResultCache.Key> deliver(Attempt attempt, QueryTrace trace) {
    Lane lane = Lane.of(attempt.statement().routes());
    if (!trace.request().settings().cache() || !attempt.statement().sql().repeatable()) {
      trace.awaitTurn(lane);
      run(attempt, trace, trace);
      return Optional.empty();
    }
    ResultCache.Key key = attempt.key();
    Optional<List<@Nullable Object[]>> rows = cache.find(key).or(() -> singleFlight.await(key));
    if (rows.isEmpty()) {
      // It may lead only once it is admitted, or others would wait in this user's queue.
      trace.awaitTurn(lane);
      Optional<SingleFlight.Flight> own = singleFlight.lead(key);
      rows = own.isPresent() ? Optional.empty() : singleFlight.await(key);
      if (rows.isEmpty()) {
        fill(attempt, trace, own.orElseGet(() -> singleFlight.alone(key)));
        return Optional.empty();
      }
    }
    trace.start(attempt.header(ResultHeader.Source.CACHE));
    rows.get().forEach(trace::accept);
    return Optional.of(key);
  }

  private void fill(Attempt attempt, QueryTrace trace, SingleFlight.Flight flight) {
    try (flight;
        HeapShare.Claim claim = fills.claim()) {
      RowBuffer entry = cache.newEntry();
      var fill = new CacheFill(trace, entry, claim, flight);
      run(attempt, trace, fill);
      // The run may have read newer versions than were looked up.
      cache.put(attempt.key(), entry);
      fill.finish();
    }
  }

  private void run(Attempt attempt, QueryTrace trace, RowSink sink) {
    RoutedStatement statement = attempt.statement();
    var views = attempt.plan().metricQueries().stream().map(each -> each.view().name()).distinct();
    var work = new Work(Work.Purpose.QUERY, views.collect(joining(",")), trace.request().viewer());
    Consumer<Cost> meter = cost -> trace.spent(cost.plus(statement.localCost()));
    try (Session session = new MeteredSession(warehouse.open(work), meter);
        Deadline.Cover unused = attempt.deadline().cover(() -> cancel(statement, session))) {
      statement.run(session, rows -> drain(attempt.header(ResultHeader.Source.ENGINE), rows, sink));
    }
  }

  private static void cancel(RoutedStatement statement, Session session) {
    statement.cancel();
    session.cancel();
  }

  private static ResultHeader drain(ResultHeader header, Rows rows, RowSink sink) {
    sink.start(header);
    for (var row = rows.next(); row != null; row = rows.next()) {
      sink.accept(row);
    }
    return header;
  }
}
