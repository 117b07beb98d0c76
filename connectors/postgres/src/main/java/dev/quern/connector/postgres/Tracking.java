package dev.quern.connector.postgres;

import dev.quern.warehouse.remote.Statements;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the rows that change in a source are logged. */
sealed interface Tracking {
  /** They are not, and {@code reason} says what to do about it. */
  record Absent(String reason) implements Tracking {}

  /** They are, under the numbers of the table and its partitions. */
  record Captured(List<Long> members, Checkpoint checkpoint, boolean logsWholeRows)
      implements Tracking {}

  /** {@code epoch} is that of its {@link Family.Commits}, if it has any. */
  static Tracking of(Family family, @Nullable String epoch, Statements statements) {
    Optional<String> obstacle = family.obstacleToCapture();
    if (obstacle.isPresent()) {
      return new Absent(obstacle.get());
    }
    Moment moment = Moment.of(statements);
    if (moment.server() == Moment.Server.STANDBY) {
      return new Absent("a standby does not show which transactions are open");
    }
    if (epoch == null) {
      return new Absent("a crash emptied its log, which begins again with the next write");
    }
    List<Long> members = family.each(Family.Member::oid);
    return new Captured(
        members,
        Checkpoint.of(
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
