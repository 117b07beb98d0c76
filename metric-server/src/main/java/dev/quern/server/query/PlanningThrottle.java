package dev.quern.server.query;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Makes long statements take turns at being planned, since their trees take so much memory. */
final class PlanningThrottle {
  private static final int SHORT_CHARACTERS = 10_000;

  /** This is about twice what the trees take, which leaves half of the heap for everything else. */
  private static final int HEAP_BYTES_PER_CHARACTER = 1_000;

  private final int capacity =
      Math.toIntExact(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CHARACTER);
  private final Semaphore characters = new Semaphore(capacity, true);

  <T> T run(String sql, Supplier<T> planning) {
    if (sql.length() <= SHORT_CHARACTERS) {
      return planning.get();
    }
    int needed = Math.min(capacity, sql.length());
    try {
      characters.acquire(needed);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(
          ErrorCode.CANCELLED, "the query was stopped while other long ones were planned", e);
    }
    try {
      return planning.get();
    } finally {
      characters.release(needed);
    }
  }
}
