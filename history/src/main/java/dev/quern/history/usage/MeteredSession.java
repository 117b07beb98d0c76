package dev.quern.history.usage;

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
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Times each call to a session, but not what its user does between them, such as sending rows. */
public final class MeteredSession implements Session {
  private final Session session;
  private final Consumer<Cost> onClose;
  private long nanos;
  private boolean closed;

  /** Takes over {@code session}, and gives {@code onClose} its whole cost, once. */
  public MeteredSession(Session session, Consumer<Cost> onClose) {
    this.session = session;
    this.onClose = onClose;
  }

  @Override
  public void requestChangeColumns(Map<TableName, Set<String>> columns) {
    run(() -> session.requestChangeColumns(columns));
  }

  @Override
  public Snapshot pin(TableName table) {
    return ask(() -> session.pin(table));
  }

  @Override
  public Snapshot glance(TableName table) {
    return ask(() -> session.glance(table));
  }

  @Override
  public void confirm(Collection<Snapshot> snapshots) {
    run(() -> session.confirm(snapshots));
  }

  @Override
  public Change changes(Snapshot now, String checkpoint) {
    return ask(() -> session.changes(now, checkpoint));
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    return new MeteredRows(ask(() -> session.query(sql, types)));
  }

  @Override
  public TableSize createTable(String storedTable, String sql) {
    return ask(() -> session.createTable(storedTable, sql));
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
    return ask(() -> session.isPublished(target, columns, sql));
  }

  @Override
  public void unpublish(PublishTarget target) {
    run(() -> session.unpublish(target));
  }

  @Override
  public Set<String> storedTables() {
    return ask(session::storedTables);
  }

  @Override
  public Cost cost() {
    Cost reported = session.cost();
    return new Cost(Duration.ofNanos(nanos), reported.cpu(), reported.bytesScanned());
  }

  @Override
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      run(session::close);
    } finally {
      onClose.accept(cost());
    }
  }

  private <T> T ask(Supplier<T> call) {
    long began = System.nanoTime();
    try {
      return call.get();
    } finally {
      nanos += System.nanoTime() - began;
    }
  }

  private void run(Runnable call) {
    long began = System.nanoTime();
    try {
      call.run();
    } finally {
      nanos += System.nanoTime() - began;
    }
  }

  private final class MeteredRows implements Rows {
    private final Rows rows;

    MeteredRows(Rows rows) {
      this.rows = rows;
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      long began = System.nanoTime();
      try {
        return rows.next();
      } finally {
        nanos += System.nanoTime() - began;
      }
    }

    @Override
    public void close() {
      run(rows::close);
    }
  }
}
