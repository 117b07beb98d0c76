package dev.quern.server.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.util.ArrayList;
import java.util.List;

/** The deadline of the thread that created it. On expiry it stops each call that it covers. */
final class TimeLimit implements Deadline {
  private final Thread worker = Thread.currentThread();

  @GuardedBy("this")
  private final List<Runnable> sessions = new ArrayList<>();

  @GuardedBy("this")
  private boolean expired;

  @GuardedBy("this")
  private boolean lifted;

  @Override
  public synchronized Cover cover(Runnable stop) {
    if (expired) {
      throw new QuernException(ErrorCode.TIMEOUT, "the time is up");
    }
    sessions.add(stop);
    return () -> release(stop);
  }

  private synchronized void release(Runnable stop) {
    sessions.remove(stop);
  }

  synchronized boolean hasExpired() {
    return expired;
  }

  void expire() {
    List<Runnable> running;
    synchronized (this) {
      if (lifted) {
        return;
      }
      expired = true;
      running = List.copyOf(sessions);
      if (running.isEmpty()) {
        // No call is running, so the worker may be waiting for another thread, as in a shared
        // freshness check.
        worker.interrupt();
      }
    }
    running.forEach(Runnable::run);
  }

  /** Ends the limit. The worker calls this, so that it does not stay interrupted for other work. */
  synchronized void lift() {
    lifted = true;
    if (expired) {
      var unused = Thread.interrupted();
    }
  }
}
