package dev.quern.connector.postgres.version;

import dev.quern.connector.postgres.catalog.PostgresTable;
import dev.quern.model.table.Column;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Change;
import dev.quern.warehouse.Snapshot;
import dev.quern.warehouse.TableSize;
import dev.quern.warehouse.remote.JdbcRunner;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source as one transaction saw it. */
public record PostgresSnapshot(
    TableName table,
    PostgresTable source,
    String version,
    boolean isVersioned,
    TableSize size,
    CaptureState capture,
    @Nullable Instant replayedUpTo)
    implements Snapshot {

  @Override
  public boolean mayChangeWhileRead() {
    return false;
  }

  @Override
  public boolean outlivesSession() {
    return false;
  }

  @Override
  public Optional<Instant> completeUpTo() {
    return Optional.ofNullable(replayedUpTo);
  }

  @Override
  public List<Column> columns() {
    return source.columns();
  }

  @Override
  public String relation() {
    return source.relation();
  }

  @Override
  public String checkpoint() {
    return capture instanceof CaptureState.Captured captured
        ? captured.checkpoint().text()
        : version;
  }

  @Override
  public Feed feed() {
    return capture instanceof CaptureState.Captured ? Feed.ROWS : Feed.NONE;
  }

  public Change changesSince(String checkpoint, Set<String> columns, JdbcRunner statements) {
    Optional<CaptureCheckpoint> logged = CaptureCheckpoint.parse(checkpoint);
    if (capture instanceof CaptureState.Captured captured) {
      List<String> needed = columns.stream().sorted().toList();
      return logged
          .map(since -> new ChangeLog(statements, source, needed, captured, since).read())
          .orElseGet(() -> new Change.Unknown("its capture began after the last refresh"));
    }
    String reason = ((CaptureState.Absent) capture).reason();
    if (logged.isPresent()) {
      return new Change.Unknown("its capture was interrupted, and now " + reason);
    }
    if (!isVersioned || checkpoint.length() != version.length()) {
      return new Change.Unknown("it has no version to compare with");
    }
    return version.equals(checkpoint) ? new Change.None() : new Change.Untracked(reason);
  }
}
