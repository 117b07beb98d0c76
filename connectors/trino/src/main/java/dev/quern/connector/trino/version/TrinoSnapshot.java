package dev.quern.connector.trino.version;

import com.google.common.base.Suppliers;
import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.function.Supplier;

/** A source under the name by which it was asked for. It outlives the session that pinned it. */
public final class TrinoSnapshot implements Snapshot {
  private final TableName table;
  private final TrinoSource source;
  private final List<Column> columns;
  private final String relation;

  private final Supplier<TableSize> size;

  public TrinoSnapshot(TableName table, TrinoSource source, Supplier<JdbcRunner> forSizing) {
    this.table = table;
    this.source = source;
    this.columns = source.fields().stream().map(TrinoColumn::column).toList();
    this.relation = source.relation();
    this.size =
        Suppliers.memoize(
            () -> {
              try (JdbcRunner statements = forSizing.get()) {
                return source.size(statements);
              }
            });
  }

  @Override
  public TableName table() {
    return table;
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
  public List<Column> columns() {
    return columns;
  }

  @Override
  public String relation() {
    return relation;
  }

  @Override
  public TableSize size() {
    return size.get();
  }

  @Override
  public String checkpoint() {
    return source.checkpoint();
  }

  @Override
  public Feed feed() {
    return source instanceof IcebergTable ? Feed.ROWS : Feed.NONE;
  }

  public Change changesSince(String checkpoint, JdbcRunner statements) {
    return source.changesSince(checkpoint, statements);
  }

  public void confirm(JdbcRunner statements) {
    if (!source.isUnchanged(statements)) {
      throw SourceFinder.changed(table);
    }
  }
}
