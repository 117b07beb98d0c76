package dev.quern.connector.postgres;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.remote.JdbcRunner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A result that holds no locks while it lies unread. If its reader pauses, the rest goes to a file
 * and the transaction ends. A result too large for that fails as soon as it blocks someone.
 */
final class SpooledRows implements Rows {
  static final long MAX_BYTES = 256L << 20;

  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final int BATCH_ROWS = 1024;
  private static final String BLOCKED =
      "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";

  private final Rows live;
  private final JdbcRunner statements;
  private final long maxBytes;
  private final SpoolFile file = new SpoolFile();
  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private Iterator<@Nullable Object[]> batch = Collections.emptyIterator();

  @GuardedBy("lock")
  private @Nullable Future<?> nextCheck;

  @GuardedBy("lock")
  private @Nullable RuntimeException failure;

  @GuardedBy("lock")
  private boolean wasRead;

  @GuardedBy("lock")
  private boolean isDrained;

  private volatile boolean isWatched = true;

  private SpooledRows(Rows live, JdbcRunner statements, long maxBytes) {
    this.live = live;
    this.statements = statements;
    this.maxBytes = maxBytes;
  }

  /** Nothing else may use the statements before {@link #stopWatching} or {@link #close}. */
  static SpooledRows of(Rows live, JdbcRunner statements, long maxBytes) {
    var rows = new SpooledRows(live, statements, maxBytes);
    rows.scheduleCheck();
    return rows;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    lock.lock();
    try {
      wasRead = true;
      if (failure != null) {
        throw failure;
      }
      if (!batch.hasNext() && file.unreadBytes() > 0) {
        batch = file.take().iterator();
      }
      if (batch.hasNext()) {
        return batch.next();
      }
      var row = isDrained ? null : live.next();
      isDrained = row == null;
      return row;
    } catch (IOException e) {
      throw unspoolable(e);
    } finally {
      lock.unlock();
    }
  }

  /** Returns once the background check has stopped using the statements for good. */
  void stopWatching() {
    isWatched = false;
    lock.lock();
    try {
      if (nextCheck != null) {
        nextCheck.cancel(false);
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    stopWatching();
    live.close();
    file.close();
  }

  private void scheduleCheck() {
    lock.lock();
    try {
      nextCheck = statements.after(PAUSE, this::spoolIfIdle);
    } finally {
      lock.unlock();
    }
  }

  private void spoolIfIdle() {
    lock.lock();
    try {
      if (!isWatched) {
        return;
      }
      boolean isIdle = !wasRead;
      wasRead = false;
      if (isIdle && drain()) {
        statements.close();
      } else {
        scheduleCheck();
      }
    } catch (IOException | RuntimeException e) {
      failure = e instanceof IOException cause ? unspoolable(cause) : (RuntimeException) e;
      statements.close();
    } finally {
      lock.unlock();
    }
  }

  /** Copies rows to the file until the reader is back. Returns true if no rows are left. */
  @GuardedBy("lock")
  private boolean drain() throws IOException {
    while (!isDrained && isWatched && !lock.hasQueuedThreads()) {
      if (file.unreadBytes() >= maxBytes) {
        if (!statements.lookUp(BLOCKED).isEmpty()) {
          throw new QuernException(
              ErrorCode.OVERLOADED,
              "a large result lay unread while PostgreSQL needed its tables for a change; ask again");
        }
        return false;
      }
      List<@Nullable Object[]> rows = new ArrayList<>();
      while (!isDrained && rows.size() < BATCH_ROWS) {
        var row = live.next();
        isDrained = row == null;
        if (row != null) {
          rows.add(row);
        }
      }
      file.add(rows);
    }
    return isDrained;
  }

  private static QuernException unspoolable(IOException cause) {
    return new QuernException(
        ErrorCode.OVERLOADED,
        "a result that lay unread could not be kept in a temporary file: " + cause.getMessage(),
        cause);
  }
}
