package dev.quern.connector.trino;

import dev.quern.connector.trino.catalog.TableNameResolver;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.connector.trino.version.SourceFinder;
import dev.quern.connector.trino.version.TrinoSnapshot;
import dev.quern.connector.trino.version.TrinoSource;
import dev.quern.model.error.ErrorCode;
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
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A session on Trino. Once cancelled it reads no more, but can still list and drop tables. */
final class TrinoSession implements Session {
  private final TableNameResolver names;
  private final BiFunction<TrinoTableName, JdbcRunner, TrinoSource> sources;
  private final TrinoStorage storage;
  private final Supplier<JdbcRunner> newRunner;
  private final JdbcRunner statements;

  /** {@code newRunner} gives runners that neither cancelling nor closing this session affects. */
  TrinoSession(
      TableNameResolver names,
      BiFunction<TrinoTableName, JdbcRunner, TrinoSource> sources,
      TrinoStorage storage,
      Supplier<JdbcRunner> newRunner) {
    this.names = names;
    this.sources = sources;
    this.storage = storage;
    this.newRunner = newRunner;
    this.statements = newRunner.get();
  }

  @Override
  public Snapshot pin(TableName table) {
    TrinoTableName name = names.resolve(table).orElseThrow(() -> names.unknown(table));
    try {
      return TrinoSnapshot.of(table, sources.apply(name, statements), newRunner);
    } catch (QuernException e) {
      throw e.code() == ErrorCode.UNKNOWN_TABLE ? names.unknown(table) : e;
    }
  }

  @Override
  public void confirm(Collection<Snapshot> snapshots) {
    for (Snapshot snapshot : snapshots) {
      if (!((TrinoSnapshot) snapshot).source().isUnchanged(statements)) {
        throw SourceFinder.changed(snapshot.table());
      }
    }
  }

  @Override
  public Rows query(String sql, List<DataType> types) {
    return statements.query(sql, types);
  }

  @Override
  public TableSize createTable(String storedTable, String sql) {
    try {
      return storage.create(storedTable, sql, statements);
    } catch (QuernException e) {
      if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.TIMEOUT) {
        dropUnwanted(storedTable, e);
      }
      throw e;
    }
  }

  @Override
  public void dropTable(String storedTable) {
    try (JdbcRunner separate = newRunner.get()) {
      storage.drop(storedTable, separate);
    }
  }

  @Override
  public void publish(PublishTarget target, List<Column> columns, String sql) {
    new TrinoPublisher(target, names, storage, statements).publish(columns, sql);
  }

  @Override
  public boolean isPublished(PublishTarget target, List<Column> columns, String sql) {
    return new TrinoPublisher(target, names, storage, statements).isCurrent(columns, sql);
  }

  @Override
  public void unpublish(PublishTarget target) {
    new TrinoPublisher(target, names, storage, statements).unpublish();
  }

  @Override
  public Set<String> storedTables() {
    try (JdbcRunner separate = newRunner.get()) {
      return storage.tables(separate);
    }
  }

  @Override
  public Cost cost() {
    return statements.cost();
  }

  @Override
  public void cancel() {
    statements.cancel();
  }

  @Override
  public void close() {
    statements.close();
  }

  /** Drops the table of a build that was stopped, which may have committed just before. */
  private void dropUnwanted(String storedTable, QuernException reason) {
    try {
      dropTable(storedTable);
    } catch (QuernException e) {
      reason.addSuppressed(e);
    }
  }

  @Override
  public Change changes(Snapshot now, String checkpoint) {
    return ((TrinoSnapshot) now).source().changesSince(checkpoint, statements);
  }

  /** Does nothing, because each table was committed as it was created. */
  @Override
  public void commit() {}
}
