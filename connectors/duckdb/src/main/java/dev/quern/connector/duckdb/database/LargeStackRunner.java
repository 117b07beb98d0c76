package dev.quern.connector.duckdb.database;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Starts the long statements of one connection on another thread. DuckDB plans on the stack of its
 * caller, where an overflow ends the process, and hears no interrupt until it has planned.
 */
final class LargeStackRunner {
  /** A shorter statement is too shallow for either to matter, and is spared the hand-over. */
  private static final int SHORT_SQL = 1_500;

  /** Only what is touched takes memory. */
  private static final long STACK_BYTES = 256L << 20;

  private static final Executor THREADS = Executors.newCachedThreadPool(LargeStackRunner::thread);

  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private volatile CompletableFuture<?> running = CompletableFuture.completedFuture(null);

  /** A call of the driver. */
  interface Call<T> {
    T run() throws SQLException;
  }

  <T> T run(String sql, Call<T> call) throws SQLException {
    if (sql.length() <= SHORT_SQL) {
      return call.run();
    }
    CompletableFuture<T> outcome = new CompletableFuture<>();
    running = outcome;
    if (abandoned.isDone()) {
      outcome.cancel(false);
      throw DuckDbErrors.cancelled();
    }
    THREADS.execute(
        () -> {
          try {
            outcome.complete(call.run());
          } catch (SQLException | RuntimeException | Error e) {
            outcome.completeExceptionally(e);
          }
        });
    CompletableFuture.anyOf(outcome, abandoned).handle((result, failure) -> true).join();
    if (!outcome.isDone()) {
      throw DuckDbErrors.cancelled();
    }
    try {
      return outcome.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /**
   * Lets the caller go, while the engine runs on until it notices its interrupt. The driver holds
   * up an interrupt for as long as it plans, so that gets a thread too.
   */
  void abandon(Runnable interrupt) {
    abandoned.complete(null);
    if (isRunning()) {
      THREADS.execute(interrupt);
    } else {
      interrupt.run();
    }
  }

  boolean isRunning() {
    return !running.isDone();
  }

  /** Runs {@code action} once the connection is free, which is at once unless it was abandoned. */
  void afterwards(Runnable action) {
    var unused = running.whenComplete((result, failure) -> action.run());
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "quern-engine", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
