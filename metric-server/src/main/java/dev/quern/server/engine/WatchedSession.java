package dev.quern.server.engine;

import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.ForwardingSession;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Snapshot;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session that reports how each call went to the warehouse's health check. */
final class WatchedSession extends ForwardingSession {
  private final MonitoredCalls calls;

  WatchedSession(Session session, MonitoredCalls calls) {
    super(session);
    this.calls = calls;
  }

  @Override
  protected <T> T call(Supplier<T> call) {
    return calls.attempt(call);
  }

  @Override
  public Snapshot pin(TableName table) {
    return calls.ask(() -> session.pin(table));
  }

  @Override
  public Snapshot pinWithoutScan(TableName table) {
    return calls.ask(() -> session.pinWithoutScan(table));
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    return new WatchedRows(calls.ask(() -> session.query(sql, types)), calls);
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
