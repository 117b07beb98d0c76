package dev.quern.server.engine;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.engine.Availability.State;
import dev.quern.warehouse.Work;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Learns from the work that is done anyway whether the warehouse answers. It probes only when asked
 * or in doubt, so that an idle server leaves the warehouse idle.
 */
public final class WarehouseHealth implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(WarehouseHealth.class.getName());
  private static final Duration SLOW = Duration.ofSeconds(2);

  private final ExecutorService prober =
      Executors.newSingleThreadExecutor(DaemonThreads.named("quern-probe"));
  private final SharedTask probe;
  private final BiConsumer<Work.Purpose, ErrorCode> onError;
  private final Clock clock;
  private volatile Availability availability;
  private volatile boolean inDoubt;

  WarehouseHealth(Runnable ping, BiConsumer<Work.Purpose, ErrorCode> onError, Clock clock) {
    this.probe = new SharedTask(prober, () -> probeWith(ping));
    this.onError = onError;
    this.clock = clock;
    this.availability = new Availability(State.UP, clock.instant(), null);
  }

  /** Returns what is known, without asking the warehouse. */
  public Availability lastKnown() {
    return availability;
  }

  /** Asks the warehouse, and waits a moment at most. */
  public Availability check() {
    if (!probe.request().awaitUntilAge(SLOW)) {
      keptWaiting();
    }
    return availability;
  }

  /** Probes the warehouse if it is down or in doubt. Call it at intervals. */
  public void keepUp() {
    if (inDoubt || availability.state() != State.UP) {
      inDoubt = false;
      check();
    }
  }

  void answered() {
    if (availability.state() != State.UP) {
      become(State.UP, null);
    }
  }

  /**
   * Notes a failed call. Only a query's lost connection proves an outage: a timeout may be the
   * statement's own fault, and background work has a login of its own.
   */
  void failed(Work.Purpose purpose, QuernException failure) {
    ErrorCode code = failure.code();
    onError.accept(purpose, code);
    if (code == ErrorCode.WAREHOUSE_UNAVAILABLE && purpose.isForQueries()) {
      become(State.DOWN, failure.getMessage());
    } else if (code.blame() == ErrorCode.Blame.WAREHOUSE || code == ErrorCode.CANCELLED) {
      inDoubt = true;
    }
  }

  private void probeWith(Runnable ping) {
    try {
      ping.run();
    } catch (QuernException failure) {
      become(State.DOWN, failure.getMessage());
    }
  }

  private synchronized void keptWaiting() {
    if (availability.state() == State.UP) {
      become(State.SLOW, "a trivial statement takes more than " + SLOW.toSeconds() + " s");
    }
  }

  private synchronized void become(State state, @Nullable String message) {
    Availability before = availability;
    if (state == before.state()) {
      availability = new Availability(state, before.since(), message);
      return;
    }
    availability = new Availability(state, clock.instant(), message);
    if (message == null) {
      LOG.log(INFO, "The warehouse answers again");
    } else {
      LOG.log(WARNING, "The warehouse does not answer: " + message.replaceAll("\\p{Cntrl}", " "));
    }
  }

  @Override
  public void close() {
    prober.shutdownNow();
  }
}
