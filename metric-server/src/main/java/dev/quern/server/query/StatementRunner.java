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
  private final SingleFlight flights = new SingleFlight();

  /** The copies being made for the cache, which last as long as their clients take to read. */
  private final HeapShare fills = HeapShare.oneIn(8);

  StatementRunner(Warehouse warehouse, ResultCache cache) {
    this.warehouse = warehouse;
    this.cache = cache;
  }

  /** Returns the key of the cache entry that served it, if one did. */
  Optional<ResultCache.Key> deliver(
      QueryRequest request,
      Plan plan,
      RoutedStatement reading,
      QueryTrace trace,
      Deadline deadline) {
    if (request.caching() == QueryRequest.Caching.OFF || !reading.sql().repeatable()) {
      trace.awaitTurn(Lane.of(reading.routes()));
      run(request, plan, reading, trace, deadline, trace);
      return Optional.empty();
    }
    ResultCache.Key key = key(plan, reading);
    Optional<List<@Nullable Object[]>> rows = cache.find(key).or(() -> flights.await(key));
    if (rows.isEmpty()) {
      // Only then may it lead, or others would wait in this user's queue.
      trace.awaitTurn(Lane.of(reading.routes()));
      Optional<SingleFlight.Flight> own = flights.lead(key);
      rows = own.isPresent() ? Optional.empty() : flights.await(key);
      if (rows.isEmpty()) {
        fill(request, plan, reading, trace, deadline, own.orElseGet(() -> flights.alone(key)));
        return Optional.empty();
      }
    }
    trace.start(heading(plan, reading, ResultHeader.Source.CACHE));
    rows.get().forEach(trace::accept);
    return Optional.of(key);
  }

  private void fill(
      QueryRequest request,
      Plan plan,
      RoutedStatement reading,
      QueryTrace trace,
      Deadline deadline,
      SingleFlight.Flight flight) {
    try (flight;
        HeapShare.Claim claim = fills.claim()) {
      RowBuffer entry = cache.newEntry();
      var fill = new CacheFill(trace, entry, claim, flight);
      run(request, plan, reading, trace, deadline, fill);
      // The run may have read newer versions than were looked up.
      cache.put(key(plan, reading), entry);
      fill.finish();
    }
  }

  private void run(
      QueryRequest request,
      Plan plan,
      RoutedStatement reading,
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
                warehouse.open(work), cost -> trace.spent(cost.plus(reading.localCost())));
        Deadline.Cover unused =
            deadline.cover(
                () -> {
                  reading.cancel();
                  session.cancel();
                })) {
      reading.run(
          session, rows -> drain(heading(plan, reading, ResultHeader.Source.ENGINE), rows, sink));
    }
  }

  private static ResultCache.Key key(Plan plan, RoutedStatement reading) {
    return ResultCache.Key.of(reading.sql().text(), plan.columns(), reading.versions());
  }

  private static ResultHeader heading(
      Plan plan, RoutedStatement reading, ResultHeader.Source source) {
    return new ResultHeader(plan.columns(), reading.routes(), plan.notices(), source);
  }

  private static ResultHeader drain(ResultHeader heading, Rows rows, RowSink sink) {
    sink.start(heading);
    for (var row = rows.next(); row != null; row = rows.next()) {
      sink.accept(row);
    }
    return heading;
  }
}
