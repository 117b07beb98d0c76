package dev.quern.connector.postgres.version;

import dev.quern.warehouse.remote.JdbcRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says whether the rows that change in a source are logged. */
sealed interface CaptureState {
  /** The changes are not logged, and {@code reason} says what to do about it. */
  record Absent(String reason) implements CaptureState {}

  /** The changes are logged under the OIDs of the table and its partitions. */
  record Captured(List<Long> members, CaptureCheckpoint checkpoint, boolean logsWholeRows)
      implements CaptureState {}

  /** {@code epoch} is that of the table's {@link TableHierarchy.Commits}, if it has any. */
  static CaptureState of(TableHierarchy hierarchy, @Nullable String epoch, JdbcRunner statements) {
    Optional<String> obstacle = hierarchy.obstacleToCapture();
    if (obstacle.isPresent()) {
      return new Absent(obstacle.get());
    }
    TransactionSnapshot visible = TransactionSnapshot.of(statements);
    if (visible.server() == TransactionSnapshot.Server.STANDBY) {
      return new Absent("a standby does not show which transactions are open");
    }
    if (epoch == null) {
      return new Absent("a crash emptied its log, which begins again with the next write");
    }
    List<Long> members = hierarchy.each(TableHierarchy.Member::oid);
    TableHierarchy.Storage storage = hierarchy.root().storage();
    Function<CaptureCheckpoint.Precondition, Object> state =
        precondition ->
            switch (precondition) {
              case SERVER -> visible.started() + epoch;
              case PARTITIONS -> members;
              case COLUMNS -> List.of(storage.layout(), storage.columnsEver());
              case TRIGGERS ->
                  hierarchy.each(member -> String.valueOf(member.triggers().capture()));
              case STORAGE -> hierarchy.definition();
            };
    CaptureCheckpoint checkpoint = CaptureCheckpoint.of(visible.snapshot(), state);
    return new Captured(members, checkpoint, hierarchy.root().triggers().logsWholeRows());
  }
}
