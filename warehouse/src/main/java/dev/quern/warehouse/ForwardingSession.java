package dev.quern.warehouse;

import dev.quern.model.table.Column;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A session that passes each call to another through {@link #call}, so a subclass can watch them
 * all.
 */
public abstract class ForwardingSession implements Session {
  protected final Session session;

  protected ForwardingSession(Session session) {
    this.session = session;
  }

  /** Makes one call that may reach the engine. Cancelling and closing do not pass through here. */
  protected abstract <T> T call(Supplier<T> call);

  protected final void run(Runnable call) {
    call(
        () -> {
          call.run();
          return true;
        });
  }

  @Override
  public void requestChangeColumns(Map<TableName, Set<String>> columns) {
    run(() -> session.requestChangeColumns(columns));
  }

  @Override
  public Snapshot pin(TableName table) {
    return call(() -> session.pin(table));
  }

  @Override
  public Snapshot pinWithoutScan(TableName table) {
    return call(() -> session.pinWithoutScan(table));
  }

  @Override
  public void confirm(Collection<Snapshot> snapshots) {
    run(() -> session.confirm(snapshots));
  }

  @Override
  public Change changes(Snapshot now, String checkpoint) {
    return call(() -> session.changes(now, checkpoint));
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    return call(() -> session.query(sql, types));
  }

  @Override
  public TableSize createTable(String storedTable, String sql) {
    return call(() -> session.createTable(storedTable, sql));
  }

  @Override
  public void commit() {
    run(session::commit);
  }

  @Override
  public void dropTable(String storedTable) {
    run(() -> session.dropTable(storedTable));
  }

  @Override
  public void publish(PublishTarget target, List<Column> columns, String sql) {
    run(() -> session.publish(target, columns, sql));
  }

  @Override
  public boolean isPublished(PublishTarget target, List<Column> columns, String sql) {
    return call(() -> session.isPublished(target, columns, sql));
  }

  @Override
  public void unpublish(PublishTarget target) {
    run(() -> session.unpublish(target));
  }

  @Override
  public Set<String> storedTables() {
    return call(session::storedTables);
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
}
