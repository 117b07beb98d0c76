package dev.quern.server.admission;

import dev.quern.model.error.Cancellation;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One query's claim on the engine. Only the query's own thread calls its public methods. */
public final class Ticket implements AutoCloseable {
  final String viewer;
  final Cancellation cancellation;

  private final Admission admission;

  /** Counts up before and after each row is sent, so it is odd while the client has a row. */
  private final AtomicLong steps = new AtomicLong();

  private @Nullable Lane lane;
  private Duration waited = Duration.ZERO;

  // The last count that a waiting query saw, and when. The admission's lock guards both.
  private long seenSteps;
  private long seenAt;

  Ticket(Admission admission, String viewer, Cancellation cancellation) {
    this.admission = admission;
    this.viewer = viewer;
    this.cancellation = cancellation;
  }

  /**
   * Waits for a slot. The ticket keeps it until closed, so a retry does not queue again.
   *
   * @throws QuernException if it is refused, or the thread is interrupted
   */
  public void enter(Lane wanted) {
    if (lane == wanted) {
      return;
    }
    close();
    lane = wanted;
    admission.enter(this, wanted);
  }

  /** Sends a row to the client. A client that blocks for too long may cost the query its slot. */
  public <T> void send(T row, Consumer<T> client) {
    long step = steps.getPlain();
    steps.lazySet(step + 1);
    try {
      client.accept(row);
    } finally {
      steps.lazySet(step + 2);
    }
  }

  /** Returns the time spent in queues. */
  public Duration waited() {
    return waited;
  }

  void addWait(Duration more) {
    waited = waited.plus(more);
  }

  /**
   * Returns whether the client has been blocked on one row for this long. The time counts from the
   * first call that saw that row, so that sending a row need not read the clock.
   */
  boolean hasBeenIdleFor(Duration limit) {
    long step = steps.get();
    if (step != seenSteps) {
      seenSteps = step;
      seenAt = System.nanoTime();
    }
    return step % 2 == 1 && Duration.ofNanos(System.nanoTime() - seenAt).compareTo(limit) >= 0;
  }

  @Override
  public void close() {
    if (lane != null) {
      lane = null;
      admission.leave(this);
    }
  }
}
