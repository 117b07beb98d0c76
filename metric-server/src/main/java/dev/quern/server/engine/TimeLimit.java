package dev.quern.server.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.materializer.serving.execution.Deadline;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.util.ArrayList;
import java.util.List;

/** The time limit of the thread that made it, with a way to stop each session that it has open. */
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
        // It waits for another thread: for a freshness check that they share, say.
        worker.interrupt();
      }
    }
    running.forEach(Runnable::run);
  }

  /** Called by the worker, which then goes on to other work and must not stay interrupted. */
  synchronized void lift() {
    lifted = true;
    if (expired) {
      var unused = Thread.interrupted();
    }
  }
}
