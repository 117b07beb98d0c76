package dev.quern.server.engine;

import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Interruption;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Cancels, in the engine, work that runs too long. */
final class TimeLimits implements AutoCloseable {

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("quern-timeouts"));

  TimeLimits() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Runs {@code work} on this thread, under the deadline that it is given. */
  <T> T guard(Duration limit, Cancellation cancellation, Function<Deadline, T> work) {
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

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
