package dev.quern.connector.postgres.version;

import dev.quern.warehouse.remote.StatementRunner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the rows that change in a source are logged. */
sealed interface CaptureState {
  /** They are not, and {@code reason} says what to do about it. */
  record Absent(String reason) implements CaptureState {}

  /** They are, under the numbers of the table and its partitions. */
  record Captured(List<Long> members, CaptureCheckpoint checkpoint, boolean logsWholeRows)
      implements CaptureState {}

  /** {@code epoch} is that of its {@link TableHierarchy.Commits}, if it has any. */
  static CaptureState of(
      TableHierarchy family, @Nullable String epoch, StatementRunner statements) {
    Optional<String> obstacle = family.obstacleToCapture();
    if (obstacle.isPresent()) {
      return new Absent(obstacle.get());
    }
    TransactionSnapshot moment = TransactionSnapshot.of(statements);
    if (moment.server() == TransactionSnapshot.Server.STANDBY) {
      return new Absent("a standby does not show which transactions are open");
    }
    if (epoch == null) {
      return new Absent("a crash emptied its log, which begins again with the next write");
    }
    List<Long> members = family.each(TableHierarchy.Member::oid);
    return new Captured(
        members,
        CaptureCheckpoint.of(
            moment.snapshot(),
            premise ->
                switch (premise) {
                  case SERVER -> moment.started() + epoch;
                  case PARTITIONS -> members;
                  case COLUMNS -> List.of(family.root().layout(), family.root().columnsEver());
                  case TRIGGERS -> family.each(member -> String.valueOf(member.capture()));
                  case STORAGE -> family.definition();
                }),
        family.root().logsWholeRows());
  }
}
