package dev.quern.warehouse;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One unit of work on the engine, in time zone UTC, used by one thread. Every failure is a {@link
 * dev.quern.model.error.QuernException}.
 */
public interface Session extends AutoCloseable {
  /**
   * Names the only columns that will be read from some tables' {@link #changes}, here and in later
   * sessions. A feed may return all others as NULL. Call it before any pin.
   */
  default void requestChangeColumns(Map<TableName, Set<String>> columns) {}

  /** Pins a source table with every change that was committed before the session's first call. */
  Snapshot pin(TableName table);

  /** Pins a table, but may leave the snapshot unversioned where a version costs a scan. */
  default Snapshot pinWithoutScan(TableName table) {
    return pin(table);
  }

  /**
   * Throws {@code SourceChangedException} unless what this session has read through the snapshots
   * is what their versions stand for. Call it after reading and before using the result.
   */
  void confirm(Collection<Snapshot> snapshots);

  /**
   * Returns what has happened to a table between an earlier checkpoint and a snapshot that this
   * session pinned.
   */
  Change changes(Snapshot now, String checkpoint);

  /** Runs a query whose columns have the given types, and streams its rows. */
  Rows query(String sql, List<DataType> types);

  /**
   * Stores a query's result as a new table of Quern's own, which this session can read at once. It
   * still reads the sources as it pinned them.
   */
  TableSize createTable(String storedTable, String sql);

  /**
   * Makes the tables that the session has created durable and visible to others. Nothing is read
   * after it.
   */
  void commit();

  /** Drops one of Quern's own tables if it exists. */
  void dropTable(String storedTable);

  /**
   * Replaces what other programs read at a target with a query's result, all at once, and commits.
   * Fails if something else has its name.
   */
  void publish(PublishTarget target, List<Column> columns, String sql);

  /** Whether a target exists, and was last published with exactly these columns and this query. */
  boolean isPublished(PublishTarget target, List<Column> columns, String sql);

  /** Removes what was published at a target, and nothing else. */
  void unpublish(PublishTarget target);

  /** Returns the names of this project's own tables. */
  Set<String> storedTables();

  /** Returns the cost that the engine has reported so far. The caller adds the waiting time. */
  default Cost cost() {
    return Cost.NONE;
  }

  /** Stops the running statement, which fails with {@code CANCELLED}. Any thread may call it. */
  void cancel();

  @Override
  void close();
}
