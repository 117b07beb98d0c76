package dev.quern.warehouse.remote;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs time-outs and cancellations, each on its own thread since a silent engine blocks them. */
final class Watchdog implements AutoCloseable {
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("quern-watchdog").setDaemon(true).build();

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, THREADS, new ThreadPoolExecutor.DiscardPolicy());
  private final ExecutorService workers = Executors.newCachedThreadPool(THREADS);

  Watchdog() {
    timer.setRemoveOnCancelPolicy(true);
  }

  Future<?> after(Duration delay, Runnable action) {
    return timer.schedule(() -> workers.execute(action), delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    workers.shutdown();
  }
}
