package dev.quern.server.engine;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Cancels, in the engine, work that runs too long. */
final class Deadlines implements AutoCloseable {
  private static final ThreadLocal<Deadline> CURRENT = new ThreadLocal<>();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("quern-timeouts"));

  Deadlines() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Runs {@code work} on this thread. The limit covers every session that it opens. */
  <T> T guard(Duration limit, Cancellation cancellation, Supplier<T> work) {
    Deadline deadline = new Deadline();
    cancellation.onCancel(deadline::expire);
    Future<?> alarm = timer.schedule(deadline::expire, limit.toNanos(), TimeUnit.NANOSECONDS);
    CURRENT.set(deadline);
    try {
      return work.get();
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
      CURRENT.remove();
    }
  }

  Optional<Deadline> ofThisThread() {
    return Optional.ofNullable(CURRENT.get());
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
