package dev.quern.connector.trino.version;

import dev.quern.connector.trino.catalog.TableStatistics;
import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.UUID;

/** A source that may have changed at any time, and so never has the same version twice. */
record UnversionedSource(TrinoTableName name, List<TrinoColumn> fields, String version)
    implements TrinoSource {
  static UnversionedSource of(TrinoTableName name, List<TrinoColumn> fields) {
    return new UnversionedSource(name, fields, "unversioned/" + UUID.randomUUID());
  }

  @Override
  public boolean isUnchanged(JdbcRunner statements) {
    return true;
  }

  @Override
  public Change changesSince(String checkpoint, JdbcRunner statements) {
    return new Change.Unknown("it has no version");
  }

  @Override
  public TableSize size(JdbcRunner statements) {
    return TableStatistics.size(name, statements);
  }
}
