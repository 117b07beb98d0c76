package dev.quern.server.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A task that may be slow. Callers share its runs, and each chooses how long to wait. */
public final class SharedTask {
  private final Executor executor;
  private final Runnable task;

  @GuardedBy("this")
  private @Nullable Run queued;

  public SharedTask(Executor executor, Runnable task) {
    this.executor = executor;
    this.task = task;
  }

  /** Returns a run that begins after this call. At most one is ever queued. */
  public synchronized Run request() {
    Run run = queued;
    if (run == null) {
      run = new Run(CompletableFuture.runAsync(this::run, executor));
      queued = run;
    }
    return run;
  }

  private void run() {
    synchronized (this) {
      queued = null;
    }
    task.run();
  }

  /** One run. Waiting for it tells whether it has ended, and throws what it threw. */
  public static final class Run {
    private final long requestedAt = System.nanoTime();
    private final CompletableFuture<Void> end;

    private Run(CompletableFuture<Void> end) {
      this.end = end;
    }

    /**
     * Waits until the run is this old. The age counts from the first request, so that a run that
     * hangs soon holds nobody up.
     */
    public boolean awaitUntilAge(Duration age) {
      return await(age.minusNanos(System.nanoTime() - requestedAt));
    }

    public boolean await(Duration limit) {
      try {
        end.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        return true;
      } catch (TimeoutException e) {
        return false;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
      }
    }
  }
}
