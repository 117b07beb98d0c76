package dev.quern.warehouse.remote;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.jdbc.MetadataRow;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements of one session, tagged and within time limits. Used by one thread, except for
 * {@link #cancel}. Every failure is a {@link dev.quern.model.error.QuernException}.
 *
 * <p>A read whose connection is lost is tried once more, if it has delivered no row and no earlier
 * statement shared its transaction. A write never is, since it may have happened.
 */
public final class JdbcRunner implements AutoCloseable {
  private static final String READ = "the privilege to read each table of the view";
  private static final int MAX_TAG_VALUE_LENGTH = 200;

  final ConnectionPool pool;
  final ConnectionLeases leases;

  /** This comment leads each statement, so that the engine's logs say whose it is. */
  final String tag;

  private final Watchdog watchdog;
  private final Set<RemoteStatement> running = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Cost> cost = new AtomicReference<>(Cost.NONE);
  private volatile boolean cancelled;

  JdbcRunner(
      ConnectionPool pool, Watchdog watchdog, Work work, RemoteEngine.@Nullable Begin begin) {
    this.pool = pool;
    this.watchdog = watchdog;
    this.leases = new ConnectionLeases(pool, work, begin);
    String purpose = work.purpose().name().toLowerCase(Locale.ROOT);
    this.tag =
        "/* quern purpose='%s',view='%s',user='%s' */ "
            .formatted(purpose, encode(work.view()), encode(work.user()));
  }

  /** Percent-encoding leaves no slash, quote or line break that could end the comment. */
  private static String encode(String text) {
    String start = text.substring(0, Math.min(text.length(), MAX_TAG_VALUE_LENGTH));
    return URLEncoder.encode(start, StandardCharsets.UTF_8).replace("+", "%20");
  }

  /** Streams a result, for as long as a refresh may take. */
  public Rows query(String sql, List<DataType> types) {
    return new Read(sql, types, pool.config.refreshTimeout());
  }

  /** Reads a small result whole, such as metadata, within the time allowed for connecting. */
  public List<MetadataRow> lookUp(String sql) {
    return MetadataRow.readAll(new Read(sql, List.of(), pool.config.connectTimeout()));
  }

  /** Looks up the first column of a small result. */
  public List<String> lookUpTexts(String sql) {
    return lookUp(sql).stream().map(row -> row.text(0)).toList();
  }

  /** Reads the one row of a query that may scan a table, within the time allowed for a refresh. */
  public MetadataRow aggregate(String sql) {
    return MetadataRow.readAll(query(sql, List.of())).get(0);
  }

  /**
   * Runs a statement that has no result, and returns the number of rows that it wrote.
   *
   * @param privilege completes "user x needs ...", should the engine deny the statement
   */
  public long update(String sql, String privilege) {
    try (RemoteStatement statement = start(privilege)) {
      return statement.update(sql, pool.config.refreshTimeout());
    }
  }

  /** Returns the number of the session's open transaction, from 1, or 0 if none is open. */
  public int transaction() {
    return leases.transaction();
  }

  /** Closes open results and commits the open transaction, if there is one. */
  public void commit() {
    checkRunning();
    closeResults();
    try {
      leases.commit();
    } catch (SQLException e) {
      throw pool.errors.of(e, "the privilege to write");
    }
  }

  /** Runs an action later, on another thread. */
  public Future<?> after(Duration delay, Runnable action) {
    return watchdog.after(delay, action);
  }

  /** Returns what the engine has reported of the cost of these statements. */
  public Cost cost() {
    return requireNonNull(cost.get());
  }

  /** Stops what runs, in the engine too, and refuses further statements. Does not block. */
  public void cancel() {
    cancelled = true;
    running.forEach(RemoteStatement::cancel);
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    closeResults();
    leases.close();
  }

  private void closeResults() {
    running.forEach(RemoteStatement::close);
    running.clear();
  }

  private RemoteStatement start(String privilege) {
    running.removeIf(RemoteStatement::isClosed);
    RemoteStatement statement =
        new RemoteStatement(this, privilege, rise -> cost.accumulateAndGet(rise, Cost::plus));
    // The statement is registered before the check, so that a concurrent cancel is never missed.
    running.add(statement);
    checkRunning();
    return statement;
  }

  private void checkRunning() {
    if (cancelled) {
      throw RemoteErrors.cancelled();
    }
  }

  /** A result that starts over if its connection is lost before the first row. */
  private final class Read implements Rows {
    private final String sql;
    private final List<DataType> types;
    private final Duration limit;
    private boolean repeatable = transaction() == 0;
    private RemoteStatement statement;
    private Rows rows;

    Read(String sql, List<DataType> types, Duration limit) {
      this.sql = sql;
      this.types = types;
      this.limit = limit;
      this.statement = start(READ);
      this.rows = open();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      try {
        var row = rows.next();
        repeatable = false;
        return row;
      } catch (RuntimeException e) {
        startOverOrThrow(e);
        rows = open();
        return next();
      }
    }

    @Override
    public void close() {
      statement.close();
    }

    private Rows open() {
      try {
        return statement.query(sql, types, limit);
      } catch (RuntimeException e) {
        startOverOrThrow(e);
        return open();
      }
    }

    private void startOverOrThrow(RuntimeException failure) {
      statement.close();
      if (!repeatable || !statement.wasDisconnected()) {
        throw failure;
      }
      repeatable = false;
      statement = start(READ);
    }
  }
}
