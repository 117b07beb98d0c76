package dev.quern.connector.trino.version;

import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;

/**
 * A view over nothing but Iceberg tables, or such a table under a row filter or a mask. It cannot
 * be pinned, so each read is confirmed.
 */
public record TrinoView(
    TrinoTableName name,
    List<TrinoColumn> fields,
    ReadPlan plan,
    MetadataFingerprint fingerprint,
    String version,
    List<IcebergTable> tables)
    implements TrinoSource {
  @Override
  public boolean isUnchanged(JdbcRunner statements) {
    return fingerprint.isCurrent(statements) && plan.isCurrent(statements);
  }

  @Override
  public Change changesSince(String checkpoint, JdbcRunner statements) {
    return checkpoint.equals(version)
        ? new Change.None()
        : new Change.Untracked(
            "a view, row filter or mask hides the record of its changes; use bare Iceberg tables as sources");
  }

  /** Returns what a read of the view costs: the rows of its largest table, and the bytes of all. */
  @Override
  public TableSize size(JdbcRunner statements) {
    return tables.stream()
        .map(table -> table.size(statements))
        .reduce(
            new TableSize(0, 0),
            (a, b) -> new TableSize(Math.max(a.rows(), b.rows()), a.bytes() + b.bytes()));
  }
}
