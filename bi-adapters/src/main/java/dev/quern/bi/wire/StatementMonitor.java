package dev.quern.bi.wire;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a connection is running, for other threads to watch and cancel. */
final class StatementMonitor {
  private record Running(Cancellation cancellation, long since) {}

  private final ScheduledExecutorService timer;
  private final Executor threads;
  private volatile @Nullable Running running;

  StatementMonitor(ScheduledExecutorService timer, Executor threads) {
    this.timer = timer;
    this.threads = threads;
  }

  /** Runs a statement. A timeout of zero means none. */
  void run(Duration timeout, Consumer<Cancellation> work) {
    var cancellation = new Cancellation();
    // Cancelling can wait on the engine, so it gets a thread other than the timer's.
    Runnable cancel = () -> cancellation.cancel("canceling statement due to statement timeout");
    Runnable expire = () -> threads.execute(cancel);
    Future<?> alarm =
        timeout.isZero() ? null : timer.schedule(expire, timeout.toMillis(), TimeUnit.MILLISECONDS);
    running = new Running(cancellation, System.nanoTime());
    try {
      work.accept(cancellation);
    } finally {
      running = null;
      if (alarm != null) {
        alarm.cancel(false);
      }
    }
  }

  void cancel(String why) {
    Running now = running;
    if (now != null) {
      now.cancellation().cancel(why);
    }
  }

  /** Returns whether the server has stopped the statement to make way for other queries. */
  boolean wasEvicted() {
    Running now = running;
    return now != null
        && now.cancellation().cause().filter(it -> it.code() == ErrorCode.OVERLOADED).isPresent();
  }

  boolean hasRunFor(Duration time) {
    Running now = running;
    return now != null && System.nanoTime() - now.since() >= time.toNanos();
  }
}
