package dev.quern.server.engine;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.PublishTarget;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session that reports how each call went to the warehouse's health check. */
record WatchedSession(Session session, MonitoredCalls calls) implements Session {
  @Override
  public void requestChangeColumns(Map<TableName, Set<String>> columns) {
    calls.run(() -> session.requestChangeColumns(columns));
  }

  @Override
  public Snapshot pin(TableName table) {
    return calls.ask(() -> session.pin(table));
  }

  @Override
  public Snapshot glance(TableName table) {
    return calls.ask(() -> session.glance(table));
  }

  @Override
  public void confirm(Collection<Snapshot> snapshots) {
    calls.run(() -> session.confirm(snapshots));
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    return new WatchedRows(calls.ask(() -> session.query(sql, types)), calls);
  }

  @Override
  public TableSize createTable(String storedTable, String sql) {
    return calls.attempt(() -> session.createTable(storedTable, sql));
  }

  @Override
  public Change changes(Snapshot now, String checkpoint) {
    return calls.attempt(() -> session.changes(now, checkpoint));
  }

  @Override
  public void commit() {
    calls.run(session::commit);
  }

  @Override
  public void dropTable(String storedTable) {
    calls.run(() -> session.dropTable(storedTable));
  }

  @Override
  public void publish(PublishTarget target, List<Column> columns, String sql) {
    calls.run(() -> session.publish(target, columns, sql));
  }

  @Override
  public boolean isPublished(PublishTarget target, List<Column> columns, String sql) {
    return calls.attempt(() -> session.isPublished(target, columns, sql));
  }

  @Override
  public void unpublish(PublishTarget target) {
    calls.run(() -> session.unpublish(target));
  }

  @Override
  public Set<String> storedTables() {
    return calls.attempt(session::storedTables);
  }

  @Override
  public Cost cost() {
    return session.cost();
  }

  @Override
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {

    session.close();
  }

  private record WatchedRows(Rows rows, MonitoredCalls calls) implements Rows {
    @Override
    public @Nullable Object @Nullable [] next() {
      try {
        return rows.next();
      } catch (QuernException failure) {
        throw calls.noted(failure);
      }
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
