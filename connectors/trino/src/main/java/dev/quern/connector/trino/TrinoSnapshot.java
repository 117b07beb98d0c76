package dev.quern.connector.trino;

import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.Statements;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A source under the name by which it was asked for. It outlives the session that pinned it. */
final class TrinoSnapshot implements Snapshot {
  private final TableName table;
  private final Source source;
  private final List<Column> columns;
  private final String relation;
  private final Supplier<Statements> forSizing;
  private volatile @Nullable TableSize size;

  TrinoSnapshot(TableName table, Source source, Supplier<Statements> forSizing) {
    this.table = table;
    this.source = source;
    this.columns = source.fields().stream().map(Field::column).toList();
    this.relation = source.relation();
    this.forSizing = forSizing;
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
    return !(source instanceof Unversioned);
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
    TableSize known = size;
    if (known == null) {
      try (Statements statements = forSizing.get()) {
        known = source.size(statements);
      }
      size = known;
    }
    return known;
  }

  @Override
  public String checkpoint() {
    return source.checkpoint();
  }

  @Override
  public Feed feed() {
    return source instanceof IcebergTable ? Feed.ROWS : Feed.NONE;
  }

  Change changesSince(String checkpoint, Statements statements) {
    return source.changesSince(checkpoint, statements);
  }

  void confirm(Statements statements) {
    if (!source.isAsRead(statements)) {
      throw Sources.changed(table);
    }
  }
}
