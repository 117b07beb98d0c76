package dev.quern.connector.duckdb.database;

import com.google.common.base.CharMatcher;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Runs the long statements of one connection on a thread with a large stack. DuckDB plans on its
 * caller's stack, where an overflow ends the process, and ignores interrupts until it has planned.
 */
final class LargeStackRunner {
  /** A shorter statement cannot nest deeply enough to matter, so it runs on the caller's thread. */
  private static final int SHORT_SQL = 1_500;

  /** Nor can a longer one with few operators, such as one that reads two rollups. */
  private static final int FLAT_SQL = 4_000;

  /** Each level of nesting takes a bracket, a sign, or the space after a keyword. */
  private static final CharMatcher NESTING = CharMatcher.anyOf(" ([+-*/%|&^:<>=");

  private static final int MAX_NESTING = 400;
  private static final CharMatcher BRACKET = CharMatcher.anyOf("([");
  private static final int MAX_BRACKETS = 120;

  /** A stack takes memory only for the pages that are used. */
  private static final long STACK_BYTES = 256L << 20;

  private static final Executor THREADS = Executors.newCachedThreadPool(LargeStackRunner::thread);

  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private volatile CompletableFuture<?> running = CompletableFuture.completedFuture(null);

  interface Call<T> {
    T run() throws SQLException;
  }

  <T> T run(String sql, Call<T> call) throws SQLException {
    if (sql.length() <= SHORT_SQL || isFlat(sql)) {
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
   * Releases the caller, while the engine runs on until it notices its interrupt. The driver blocks
   * an interrupt for as long as it plans, so the interrupt runs on another thread too.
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

  private static boolean isFlat(String sql) {
    return sql.length() <= FLAT_SQL
        && BRACKET.countIn(sql) <= MAX_BRACKETS
        && NESTING.countIn(sql) <= MAX_NESTING;
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "quern-engine", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
