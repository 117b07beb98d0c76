package dev.quern.server.query;

import static java.util.stream.Collectors.joining;

import dev.quern.bi.backend.HeapShare;
import dev.quern.history.usage.MeteredSession;
import dev.quern.materializer.serving.RoutedStatement;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.rewriter.plan.Plan;
import dev.quern.server.admission.Lane;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.List;
import java.util.Optional;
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

  /** Returns the key of the cache entry that served it, if one did. */
  Optional<ResultCache.Key> deliver(
      QueryRequest request,
      Plan plan,
      RoutedStatement statement,
      QueryTrace trace,
      Deadline deadline) {
    if (request.caching() == QueryRequest.Caching.OFF || !statement.sql().repeatable()) {
      trace.awaitTurn(Lane.of(statement.routes()));
      run(request, plan, statement, trace, deadline, trace);
      return Optional.empty();
    }
    ResultCache.Key key = key(plan, statement);
    Optional<List<@Nullable Object[]>> rows = cache.find(key).or(() -> singleFlight.await(key));
    if (rows.isEmpty()) {
      // It may lead only once it is admitted, or others would wait in this user's queue.
      trace.awaitTurn(Lane.of(statement.routes()));
      Optional<SingleFlight.Flight> own = singleFlight.lead(key);
      rows = own.isPresent() ? Optional.empty() : singleFlight.await(key);
      if (rows.isEmpty()) {
        fill(
            request,
            plan,
            statement,
            trace,
            deadline,
            own.orElseGet(() -> singleFlight.alone(key)));
        return Optional.empty();
      }
    }
    trace.start(header(plan, statement, ResultHeader.Source.CACHE));
    rows.get().forEach(trace::accept);
    return Optional.of(key);
  }

  private void fill(
      QueryRequest request,
      Plan plan,
      RoutedStatement statement,
      QueryTrace trace,
      Deadline deadline,
      SingleFlight.Flight flight) {
    try (flight;
        HeapShare.Claim claim = fills.claim()) {
      RowBuffer entry = cache.newEntry();
      var fill = new CacheFill(trace, entry, claim, flight);
      run(request, plan, statement, trace, deadline, fill);
      // The run may have read newer versions than were looked up.
      cache.put(key(plan, statement), entry);
      fill.finish();
    }
  }

  private void run(
      QueryRequest request,
      Plan plan,
      RoutedStatement statement,
      QueryTrace trace,
      Deadline deadline,
      RowSink sink) {
    String views =
        plan.metricQueries().stream()
            .map(each -> each.view().name())
            .distinct()
            .collect(joining(","));
    var work = new Work(Work.Purpose.QUERY, views, request.options().user());
    try (Session session =
            new MeteredSession(
                warehouse.open(work), cost -> trace.spent(cost.plus(statement.localCost())));
        Deadline.Cover unused =
            deadline.cover(
                () -> {
                  statement.cancel();
                  session.cancel();
                })) {
      statement.run(
          session, rows -> drain(header(plan, statement, ResultHeader.Source.ENGINE), rows, sink));
    }
  }

  private static ResultCache.Key key(Plan plan, RoutedStatement statement) {
    return ResultCache.Key.of(statement.sql().text(), plan.columns(), statement.versions());
  }

  private static ResultHeader header(
      Plan plan, RoutedStatement statement, ResultHeader.Source source) {
    return new ResultHeader(plan.columns(), statement.routes(), plan.notices(), source);
  }

  private static ResultHeader drain(ResultHeader header, Rows rows, RowSink sink) {
    sink.start(header);
    for (var row = rows.next(); row != null; row = rows.next()) {
      sink.accept(row);
    }
    return header;
  }
}
