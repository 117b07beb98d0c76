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
   * Names the only columns that will be read of some tables' {@link #changes}, here and in later
   * sessions. A feed need keep no others, and may give them as NULL. Call it before any pin.
   */
  default void requestChangeColumns(Map<TableName, Set<String>> columns) {}

  /** A source table, with every change that was committed before the session's first call. */
  Snapshot pin(TableName table);

  /** Like {@link #pin}, but may leave the snapshot unversioned where a version costs a scan. */
  default Snapshot glance(TableName table) {
    return pin(table);
  }

  /**
   * Fails with {@code SOURCE_CHANGED} unless what this session has read through the snapshots is
   * what their versions stand for. Call it after reading and before using the result.
   */
  void confirm(Collection<Snapshot> snapshots);

  /**
   * What has happened to a table from an earlier checkpoint to a snapshot that this session pinned.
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
   * Makes the tables that it has created durable and visible to others. Nothing is read after it.
   */
  void commit();

  /** Drops one of Quern's own tables if it exists. */
  void dropTable(String storedTable);

  /**
   * Replaces what other programs read at a target with a query's result, all at once, and commits.
   * Fails if something else has its name.
   */
  void publish(PublishTarget target, List<Column> columns, String sql);

  /** Whether a target is there, and the last to {@link #publish} to it gave just these. */
  boolean isPublished(PublishTarget target, List<Column> columns, String sql);

  /** Removes what was published at a target, and nothing else. */
  void unpublish(PublishTarget target);

  /** The names of this project's own tables. */
  Set<String> storedTables();

  /** What is known of its cost so far. An engine reports no time; a meter around it adds that. */
  default Cost cost() {
    return Cost.NONE;
  }

  /** Stops the running statement, which fails with {@code CANCELLED}. Any thread may call it. */
  void cancel();

  @Override
  void close();
}
