package dev.quern.connector.trino.version;

import static java.util.stream.Collectors.joining;

import dev.quern.connector.trino.catalog.TableStatistics;
import dev.quern.connector.trino.catalog.TrinoColumn;
import dev.quern.connector.trino.catalog.TrinoTableName;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.SourceChangedException;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.jdbc.Sql;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An Iceberg table at the snapshot of its branch {@code main}. */
public final class IcebergTable implements TrinoSource {
  /** Matches a column in a query plan: its id, name and type. */
  private static final Pattern PLANNED_COLUMN = Pattern.compile("(?m) := (\\d+:.*)$");

  private static final String NO_SNAPSHOT = "none";

  private final TrinoTableName name;
  private final List<TrinoColumn> fields;
  private final List<String> columnIds;
  private final MetadataFingerprint fingerprint;

  /** This is null if the table has no snapshot, or its columns cannot be identified. */
  private final @Nullable IcebergCheckpoint position;

  private volatile @Nullable TableSize size;

  /**
   * A change of columns makes no snapshot, and Trino reads a snapshot with the columns that it was
   * written with. So columns count towards the version, and until the next write after such a
   * change the table is read as it is and confirmed afterwards.
   */
  IcebergTable(TrinoTableName name, MetadataFingerprint fingerprint, JdbcRunner statements) {
    this.name = name;
    this.fingerprint = fingerprint;
    this.fields = TrinoColumn.of(name, statements);
    this.columnIds = columnIds(name.sql(), statements);
    if (snapshotOf(fingerprint).equals(NO_SNAPSHOT) || columnIds.size() != fields.size()) {
      this.position = null;
    } else {
      long snapshot = Long.parseLong(snapshotOf(fingerprint));
      String columns =
          TrinoSource.digest(fields.stream().map(TrinoColumn::reading).toList(), columnIds);
      this.position =
          new IcebergCheckpoint(snapshot, columns, hasCurrentColumnsAt(snapshot, statements));
    }
  }

  /** Returns SQL for the snapshot and a checksum of the metadata files, which commits add to. */
  static String fingerprintExpression(TrinoTableName name) {
    return """
        coalesce((SELECT CAST(snapshot_id AS varchar) FROM %s WHERE name = 'main'), '%s') \
        || ' ' || (SELECT to_hex(checksum(file)) FROM %s)\
        """
        .formatted(name.metadata("refs"), NO_SNAPSHOT, name.metadata("metadata_log_entries"));
  }

  /** Returns the current snapshot's recorded size, which is exact unless rows were deleted. */
  public static Optional<TableSize> recordedSize(TrinoTableName name, JdbcRunner statements) {
    String current = "(SELECT snapshot_id FROM " + name.metadata("refs") + " WHERE name = 'main')";
    return IcebergHistory.sizeAt(name, current, statements);
  }

  @Override
  public TrinoTableName name() {
    return name;
  }

  @Override
  public List<TrinoColumn> fields() {
    return fields;
  }

  MetadataFingerprint fingerprint() {
    return fingerprint;
  }

  @Override
  public String version() {
    return position == null ? TrinoSource.digest(fingerprint.value()) : position.version();
  }

  @Override
  public String checkpoint() {
    return position == null ? version() : position.checkpoint();
  }

  @Override
  public String relation() {
    return position != null && position.isPinned()
        ? relationAt(position.snapshot())
        : selectFrom(name.sql());
  }

  String relationAt(long snapshot) {
    return selectFrom(at(snapshot));
  }

  /** Returns a FROM item for some data files at a snapshot. Trino opens no other file for it. */
  String relationAt(long snapshot, Collection<String> paths) {
    String filter =
        paths.isEmpty()
            ? "false"
            : paths.stream().map(Sql::text).collect(joining(", ", "\"$path\" IN (", ")"));
    return selectFrom(at(snapshot) + " WHERE " + filter);
  }

  boolean hasCurrentColumnsAt(long snapshot, JdbcRunner statements) {
    return columnIds.equals(columnIds(at(snapshot), statements));
  }

  @Override
  public boolean isUnchanged(JdbcRunner statements) {
    return (position != null && position.isPinned()) || fingerprint.isCurrent(statements);
  }

  /** Asks Trino once for each commit, however often the table is pinned. */
  @Override
  public TableSize size(JdbcRunner statements) {
    TableSize known = size;
    if (known == null) {
      String snapshot = snapshotOf(fingerprint);
      known =
          snapshot.equals(NO_SNAPSHOT)
              ? new TableSize(0, 0)
              : IcebergHistory.sizeAt(name, "BIGINT '" + snapshot + "'", statements)
                  .orElseGet(() -> TableStatistics.size(name, statements));
      size = known;
    }
    return known;
  }

  @Override
  public Change changesSince(String checkpoint, JdbcRunner statements) {
    Optional<IcebergCheckpoint> old = IcebergCheckpoint.parse(checkpoint);
    if (old.map(IcebergCheckpoint::version).orElse(checkpoint).equals(version())) {
      return new Change.None();
    }
    if (old.isEmpty() || position == null) {
      return new Change.Unknown("it has no Iceberg snapshots to compare");
    }
    try {
      return new IcebergFeed(this, old.get(), position, statements).read();
    } catch (QuernException e) {
      if (e.code() == ErrorCode.CANCELLED || e instanceof SourceChangedException) {
        throw e;
      }
      // A rebuild needs no history, so it may well succeed.
      return new Change.Unknown(
          "its $snapshots and $all_entries could not be read: " + e.getMessage());
    }
  }

  private String at(long snapshot) {
    return name.sql() + " FOR VERSION AS OF BIGINT '" + snapshot + "'";
  }

  private String selectFrom(String rows) {
    return fields.stream()
        .map(field -> select(field) + " AS " + Sql.name(field.name()))
        .collect(joining(", ", "(SELECT ", " FROM " + rows + ")"));
  }

  /** Iceberg's instants are in UTC already, and converting them would stop partition pruning. */
  private static String select(TrinoColumn field) {
    return field.engineType().equals("timestamp(6) with time zone")
        ? Sql.name(field.name())
        : field.cast();
  }

  private static String snapshotOf(MetadataFingerprint fingerprint) {
    return fingerprint.value().substring(0, fingerprint.value().indexOf(' '));
  }

  /** Only the plan shows ids, and only ids show that a column was dropped and added again. */
  private static List<String> columnIds(String table, JdbcRunner statements) {
    MetadataRow plan = statements.lookUp("EXPLAIN SELECT * FROM " + table).get(0);
    return PLANNED_COLUMN.matcher(plan.text(0)).results().map(id -> id.group(1)).sorted().toList();
  }
}
