package dev.quern.server.project;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A token bucket that limits how often requests check the project's files. A person's requests each
 * get a check, so that an edit shows at once. A flood gets one every 10 ms.
 */
final class FileCheckLimiter {
  private static final long NANOS_PER_CHECK = 10_000_000;
  private static final int BURST = 200;

  private final AtomicLong spentUpTo = new AtomicLong(System.nanoTime() - BURST * NANOS_PER_CHECK);

  boolean tryAcquire() {
    long now = System.nanoTime();
    long spent = spentUpTo.get();
    long unspent = Math.min(now - spent, BURST * NANOS_PER_CHECK);
    // At worst, a race allows one check too many.
    if (unspent >= NANOS_PER_CHECK) {
      spentUpTo.set(now - unspent + NANOS_PER_CHECK);
    }
    return unspent >= NANOS_PER_CHECK;
  }
}
