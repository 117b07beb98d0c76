package dev.quern.server.engine;

import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A warehouse that sets time limits, and reports how each call went to its health check. */
public final class WatchedWarehouse implements Warehouse {
  private static final Work PROBE = Work.background(Work.Purpose.FRESHNESS, "");
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);

  private final Warehouse warehouse;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("quern-timeouts"));
  private final WarehouseHealth health;
  private final MonitoredCalls schemaCalls;

  /** Takes over {@code warehouse}, and closes it in the end. */
  public WatchedWarehouse(
      Warehouse warehouse, BiConsumer<Work.Purpose, ErrorCode> onError, Clock clock) {
    this.warehouse = warehouse;
    this.health = new WarehouseHealth(this::ping, onError, clock);
    this.schemaCalls = new MonitoredCalls(health, Work.Purpose.FRESHNESS);
    timer.setRemoveOnCancelPolicy(true);
  }

  public WarehouseHealth health() {
    return health;
  }

  /**
   * Runs {@code work} on this thread, under a deadline that it must pass to whatever calls the
   * engine.
   *
   * @throws QuernException with {@code TIMEOUT} at the limit, or with the cause of the cancellation
   */
  public <T> T within(Duration limit, Cancellation cancellation, Function<Deadline, T> work) {
    TimeLimit deadline = new TimeLimit();
    cancellation.onCancel(deadline::expire);
    Future<?> alarm = timer.schedule(deadline::expire, limit.toNanos(), TimeUnit.NANOSECONDS);

    try {
      return work.apply(deadline);
    } catch (QuernException e) {
      cancellation.check();
      if (!deadline.hasExpired()) {
        throw e;
      }

      throw new QuernException(
          ErrorCode.TIMEOUT,
          (Interruption.caused(e) ? "planning did not end in " : "the warehouse gave no answer in ")
              + LimitText.time(limit)
              + ", so the query was cancelled"
              + LimitText.key("query_timeout"),
          e);
    } finally {
      alarm.cancel(false);
      deadline.lift();
    }
  }

  /** Runs {@code steps} in a session of their own, which is cancelled at the limit. */
  public <T> T inSession(Work work, Duration limit, Function<Session, T> steps) {
    return within(limit, new Cancellation(), deadline -> deadline.inSession(this, work, steps));
  }

  @Override
  public boolean hasSketches() {
    return warehouse.hasSketches();
  }

  @Override
  public Connector connector() {
    return warehouse.connector();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return schemaCalls.ask(() -> warehouse.columns(table));
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return schemaCalls.attempt(() -> warehouse.function(call));
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return schemaCalls.attempt(() -> warehouse.tablesNear(table));
  }

  @Override
  public Session open(Work work) {
    MonitoredCalls calls = new MonitoredCalls(health, work.purpose());
    return new WatchedSession(calls.attempt(() -> warehouse.open(work)), calls);
  }

  @Override
  public String qualify(String storedTable) {
    return warehouse.qualify(storedTable);
  }

  private void ping() {
    inSession(
        PROBE,
        PROBE_LIMIT,
        session -> {
          try (Rows rows = session.query("SELECT true", List.of(DataType.BOOLEAN))) {
            return rows.next() != null;
          }
        });
  }

  @Override
  public void close() {
    health.close();
    timer.shutdownNow();
    warehouse.close();
  }
}
