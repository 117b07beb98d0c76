package dev.quern.connector.pgcatalog.sandbox;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.bi.backend.Account;
import dev.quern.bi.error.PgException;
import dev.quern.bi.error.SqlState;
import dev.quern.model.error.Cancellation;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A DuckDB in memory that can reach nothing outside itself. It starts on first use. */
public final class Sandbox implements AutoCloseable {
  /** Work that is done in a workspace. */
  public interface Job<T> {
    T run(Workspace workspace) throws SQLException;
  }

  private static final int MOST_RUNNING = 4;
  private static final int MOST_IDLE = 8;
  private static final long WATCH_MILLIS = 20;

  /** DuckDB plans on the stack of the calling thread, where an overflow would end the process. */
  private static final long STACK_BYTES = 16 << 20;

  private static final List<String> LOCKDOWN =
      List.of(
          "SET GLOBAL TimeZone = 'UTC'",
          "SET GLOBAL Calendar = 'gregorian'",
          "SET temp_directory = ''",
          // It takes cubic time over a deep expression, and cannot be interrupted.
          "SET disabled_optimizers = 'common_subexpressions'",
          "SET enable_external_access = false",
          "SET disabled_filesystems = 'LocalFileSystem'",
          "SET allowed_configs = ['TimeZone']",
          "SET lock_configuration = true");

  private final Duration timeout;
  private final Semaphore turns = new Semaphore(MOST_RUNNING, true);
  private final ExecutorService workers = Executors.newCachedThreadPool(Sandbox::daemon);
  private final ScheduledThreadPoolExecutor watch =
      new ScheduledThreadPoolExecutor(1, Sandbox::daemon);

  @GuardedBy("this")
  private final Deque<Workspace> idle = new ArrayDeque<>();

  @GuardedBy("this")
  private @Nullable DuckDBConnection root;

  private volatile boolean isClosed;

  /** The timeout covers a job and its wait for a turn. */
  public Sandbox(Duration timeout) {
    this.timeout = timeout;
    watch.setRemoveOnCancelPolicy(true);
  }

  public <T> T run(Account account, Cancellation cancellation, Job<T> job) {
    long deadline = System.nanoTime() + timeout.toNanos();
    awaitTurn(cancellation, deadline);
    try {
      Workspace workspace = borrow(account);
      Runnable check =
          () -> {
            if (isClosed || cancellation.isCancelled() || System.nanoTime() - deadline > 0) {
              workspace.interrupt();
            }
          };
      // The interrupt is repeated, since DuckDB forgets one that comes just before a query starts.
      Future<?> watching =
          watch.scheduleWithFixedDelay(check, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
      try {
        return onWorker(job, workspace);
      } finally {
        watching.cancel(false);
        giveBack(workspace);
      }
    } catch (SQLException failure) {
      check(cancellation, deadline);
      throw SandboxErrors.of(failure);
    } finally {
      turns.release();
    }
  }

  /** Waits even if interrupted, since the job uses the workspace until the watch stops it. */
  private <T> T onWorker(Job<T> job, Workspace workspace) throws SQLException {
    try {
      Future<T> result = workers.submit(() -> job.run(workspace));
      return requireNonNull(Uninterruptibles.getUninterruptibly(result));
    } catch (ExecutionException failure) {
      Throwable cause = requireNonNull(failure.getCause());
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  private void awaitTurn(Cancellation cancellation, long deadline) {
    try {
      while (!turns.tryAcquire(WATCH_MILLIS, TimeUnit.MILLISECONDS)) {
        check(cancellation, deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PgException(SqlState.QUERY_CANCELED, "the catalog query was interrupted");
    }
  }

  private void check(Cancellation cancellation, long deadline) {
    cancellation.check();
    if (System.nanoTime() - deadline > 0) {
      throw new PgException(
          SqlState.QUERY_CANCELED,
          "a catalog query may take at most " + timeout.toSeconds() + " seconds");
    }
  }

  private synchronized Workspace borrow(Account account) throws SQLException {
    if (isClosed) {
      throw new PgException(SqlState.ADMIN_SHUTDOWN, "the server is shutting down");
    }
    for (Workspace workspace : idle) {
      if (workspace.serves(account)) {
        idle.remove(workspace);
        return workspace;
      }
    }
    if (root == null) {
      root = start();
    }
    return new Workspace(account, root.duplicate());
  }

  private synchronized void giveBack(Workspace workspace) {
    idle.addFirst(workspace);
    if (idle.size() > MOST_IDLE) {
      idle.removeLast().close();
    }
  }

  private static DuckDBConnection start() throws SQLException {
    var settings = new Properties();
    settings.put("threads", "1");
    settings.put("memory_limit", "256MB");
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    settings.put("allow_community_extensions", "false");
    settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    var connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    try (Statement statement = connection.createStatement()) {
      for (String setting : LOCKDOWN) {
        statement.execute(setting);
      }
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  private static Thread daemon(Runnable work) {
    var thread = new Thread(null, work, "quern-catalog", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** Stops what is running, and waits for it. */
  @Override
  public void close() {
    isClosed = true;
    turns.acquireUninterruptibly(MOST_RUNNING);
    try {
      release();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    } finally {
      turns.release(MOST_RUNNING);
    }
  }

  private synchronized void release() throws SQLException {
    watch.shutdown();
    workers.shutdown();
    idle.forEach(Workspace::close);
    idle.clear();
    if (root != null) {
      root.close();
    }
  }
}
