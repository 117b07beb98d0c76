package dev.quern.connector.postgres;

import static java.util.stream.Collectors.toSet;

import dev.quern.connector.postgres.version.ColumnRequests;
import dev.quern.connector.postgres.version.PostgresSnapshot;
import dev.quern.connector.postgres.version.RowScans;
import dev.quern.connector.postgres.version.SnapshotReader;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.Work;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session that is one REPEATABLE READ transaction, so that it reads what it pinned. A commit or a
 * failure ends the transaction, and the next call begins another. Once cancelled it can only list
 * the stored tables.
 */
final class PostgresSession implements Session {
  private final Transactions transactions;
  private final JdbcRunner statements;
  private final MaterializationSchema schema;
  private final SnapshotReader reader;
  private final Map<Snapshot, Integer> pinnedIn = new HashMap<>();
  private Map<TableName, Set<String>> requestedColumns = Map.of();
  private @Nullable SpooledRows result;
  private int lastReadIn;
  private volatile boolean cancelled;

  PostgresSession(Transactions transactions, MaterializationSchema schema, RowScans scans) {
    this.transactions = transactions;
    this.statements = transactions.open();
    this.schema = schema;
    this.reader = new SnapshotReader(statements, scans, transactions::replayedUpTo);
  }

  @Override
  public void requestChangeColumns(Map<TableName, Set<String>> columns) {
    requestedColumns = columns;
    new ColumnRequests(statements).make(columns);
  }

  @Override
  public Snapshot pin(TableName table) {
    stopSpooling();
    return remember(reader.withVersion(table));
  }

  @Override
  public Snapshot pinWithoutScan(TableName table) {
    stopSpooling();
    return remember(reader.withoutVersion(table));
  }

  @Override
  public void confirm(Collection<Snapshot> snapshots) {
    for (Snapshot snapshot : snapshots) {
      boolean readAsPinned = pinnedIn.getOrDefault(snapshot, -1) >= lastReadIn;
      if (!readAsPinned
          && snapshot.isVersioned()
          && !currentVersion(snapshot.table()).equals(snapshot.version())) {
        throw SnapshotReader.changed(snapshot.table());
      }
    }
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    stopSpooling();
    schema.prepareFor(statements, sql);
    Rows rows = statements.query(sql, types);
    lastReadIn = statements.transaction();
    if (transactions.purpose() != Work.Purpose.QUERY) {
      return rows;
    }
    // Only a query's rows may have to wait for a slow client.
    result = SpooledRows.of(rows, statements, SpooledRows.MAX_BYTES);
    return result;
  }

  @Override
  public TableSize createTable(String storedTable, String sql) {
    TableSize size = schema.create(statements, storedTable, sql);
    lastReadIn = statements.transaction();
    return size;
  }

  @Override
  public void dropTable(String storedTable) {
    schema.drop(statements, storedTable);
    statements.commit();
  }

  @Override
  public void publish(PublishTarget target, List<Column> columns, String sql) {
    new PostgresPublisher(target, schema, statements).publish(columns, sql);
    commit();
  }

  @Override
  public boolean isPublished(PublishTarget target, List<Column> columns, String sql) {
    return new PostgresPublisher(target, schema, statements).isCurrent(columns, sql);
  }

  @Override
  public void unpublish(PublishTarget target) {
    new PostgresPublisher(target, schema, statements).unpublish();
    statements.commit();
  }

  @Override
  public Set<String> storedTables() {
    if (!cancelled) {
      return schema.tables(statements);
    }
    try (JdbcRunner separate = transactions.open()) {
      return schema.tables(separate);
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    statements.cancel();
  }

  @Override
  public void close() {
    if (result != null) {
      result.close();
    }
    statements.close();
  }

  private String currentVersion(TableName table) {
    stopSpooling();
    return reader.withVersion(table).version();
  }

  /** Keeps a result that is still open from ending the transaction. */
  private void stopSpooling() {
    if (result != null) {
      result.stopWatching();
    }
  }

  private Snapshot remember(Snapshot snapshot) {
    pinnedIn.put(snapshot, statements.transaction());
    return snapshot;
  }

  @Override
  public Change changes(Snapshot now, String checkpoint) {
    Set<String> all = now.columns().stream().map(Column::name).collect(toSet());
    return ((PostgresSnapshot) now)
        .changesSince(checkpoint, requestedColumns.getOrDefault(now.table(), all), statements);
  }

  @Override
  public void commit() {
    schema.confirmReads(statements);
    statements.commit();
  }
}
