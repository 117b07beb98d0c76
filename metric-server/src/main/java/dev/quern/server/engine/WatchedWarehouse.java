package dev.quern.server.engine;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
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
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** A warehouse whose sessions keep to their thread's time limit, and whose failures are noted. */
public final class WatchedWarehouse implements Warehouse {
  private static final Work PROBE = Work.background(Work.Purpose.FRESHNESS, "");
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);

  private final Warehouse warehouse;
  private final Deadlines deadlines = new Deadlines();
  private final WarehouseHealth health;

  /** Takes over {@code warehouse}, and closes it in the end. */
  public WatchedWarehouse(
      Warehouse warehouse, BiConsumer<Work.Purpose, ErrorCode> onError, Clock clock) {
    this.warehouse = warehouse;
    this.health = new WarehouseHealth(this::ping, onError, clock);
  }

  public WarehouseHealth health() {
    return health;
  }

  /**
   * Runs {@code work} on this thread, cancelling whatever it has asked of the engine at the limit.
   *
   * @throws QuernException with {@code TIMEOUT} then
   */
  public <T> T within(Duration limit, Supplier<T> work) {
    return within(limit, new Cancellation(), work);
  }

  /** The same, or until it is cancelled, when it fails with {@code CANCELLED}. */
  public <T> T within(Duration limit, Cancellation cancellation, Supplier<T> work) {
    return deadlines.guard(limit, cancellation, work);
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
    return new MonitoredCalls(health, Work.Purpose.FRESHNESS).ask(() -> warehouse.columns(table));
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return new MonitoredCalls(health, Work.Purpose.FRESHNESS)
        .attempt(() -> warehouse.function(call));
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return new MonitoredCalls(health, Work.Purpose.FRESHNESS)
        .attempt(() -> warehouse.tablesNear(table));
  }

  @Override
  public Session open(Work work) {
    return open(work, () -> {});
  }

  /** A session whose cancellation also runs {@code alsoStop}. */
  public Session open(Work work, Runnable alsoStop) {
    MonitoredCalls calls = new MonitoredCalls(health, work.purpose());
    Session session = calls.attempt(() -> warehouse.open(work));
    Optional<Deadline> deadline = deadlines.ofThisThread();
    Runnable stop =
        () -> {
          alsoStop.run();
          session.cancel();
        };
    try {
      deadline.ifPresent(limit -> limit.cover(stop));
    } catch (QuernException tooLate) {
      session.close();
      throw tooLate;
    }
    return new WatchedSession(
        session, calls, () -> deadline.ifPresent(limit -> limit.release(stop)));
  }

  @Override
  public String qualify(String storedTable) {
    return warehouse.qualify(storedTable);
  }

  private void ping() {
    within(
        PROBE_LIMIT,
        () -> {
          try (Session session = open(PROBE);
              Rows rows = session.query("SELECT true", List.of(DataType.BOOLEAN))) {
            return rows.next() != null;
          }
        });
  }

  @Override
  public void close() {
    health.close();
    deadlines.close();
    warehouse.close();
  }
}
