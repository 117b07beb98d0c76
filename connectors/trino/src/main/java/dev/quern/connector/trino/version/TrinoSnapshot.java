package dev.quern.connector.trino.version;

import com.google.common.base.Suppliers;
import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.function.Supplier;

/** A source under the name by which it was asked for. It outlives the session that pinned it. */
public record TrinoSnapshot(
    TableName table,
    TrinoSource source,
    List<Column> columns,
    String relation,
    Supplier<TableSize> lazySize)
    implements Snapshot {
  public static TrinoSnapshot of(
      TableName table, TrinoSource source, Supplier<JdbcRunner> forSizing) {
    List<Column> columns = source.fields().stream().map(TrinoColumn::column).toList();
    Supplier<TableSize> size =
        Suppliers.memoize(
            () -> {
              try (JdbcRunner statements = forSizing.get()) {
                return source.size(statements);
              }
            });
    return new TrinoSnapshot(table, source, columns, source.relation(), size);
  }

  @Override
  public String version() {
    return source.version();
  }

  @Override
  public boolean outlivesSession() {
    return true;
  }

  @Override
  public boolean mayChangeWhileRead() {
    return false;
  }

  @Override
  public boolean isVersioned() {
    return !(source instanceof UnversionedSource);
  }

  @Override
  public TableSize size() {
    return lazySize.get();
  }

  @Override
  public String checkpoint() {
    return source.checkpoint();
  }

  @Override
  public Feed feed() {
    return source instanceof IcebergTable ? Feed.ROWS : Feed.NONE;
  }
}
