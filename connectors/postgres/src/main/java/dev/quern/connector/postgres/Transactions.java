package dev.quern.connector.postgres;

import dev.quern.warehouse.Work;
import dev.quern.warehouse.remote.JdbcRunner;
import dev.quern.warehouse.remote.RemoteEngine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Begins the transactions of one unit of work. */
final class Transactions {
  /** These settings last for one transaction, so they are safe behind a pooler. */
  private static final String SETTINGS =
      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ%s; SET LOCAL TimeZone = 'UTC'"
          + "; SET LOCAL standard_conforming_strings = on; SET LOCAL extra_float_digits = 1"
          + "; SET LOCAL jit = off";

  /**
   * A standby cannot tell an idle primary from a lost one, so only what it has replayed counts.
   * Aurora's readers share the writer's storage, and refuse these functions.
   */
  private static final String REPLAYED =
      """
      SELECT CASE WHEN pg_is_in_recovery() AND to_regproc('aurora_version') IS NULL THEN
        greatest(pg_last_xact_replay_timestamp(), (pg_control_checkpoint()).checkpoint_time) END
      """;

  private final RemoteEngine remote;
  private final Work work;
  private @Nullable Instant replayedUpTo;

  Transactions(RemoteEngine remote, Work work) {
    this.remote = remote;
    this.work = work;
  }

  JdbcRunner open() {
    return remote.transaction(work, this::begin);
  }

  Work.Purpose purpose() {
    return work.purpose();
  }

  /**
   * Returns an instant before which the latest transaction sees all the primary's commits, or null
   * unless it began on a standby.
   */
  @Nullable Instant replayedUpTo() {
    return replayedUpTo;
  }

  private void begin(Connection connection) throws SQLException {
    String settings =
        SETTINGS.formatted(work.purpose() == Work.Purpose.REFRESH ? "" : ", READ ONLY");
    try (Statement statement = connection.createStatement()) {
      OffsetDateTime replayed = null;
      // SHOW takes no snapshot. Replay never stops, so its progress is read before the snapshot
      // that the transaction keeps.
      if (first(statement, "SHOW transaction_read_only; " + settings).getBoolean(1)) {
        replayed =
            first(statement, REPLAYED + "; COMMIT AND CHAIN; " + settings)
                .getObject(1, OffsetDateTime.class);
      }
      replayedUpTo = replayed == null ? null : replayed.toInstant();
    }
  }

  private static ResultSet first(Statement statement, String script) throws SQLException {
    statement.execute(script);
    ResultSet result = statement.getResultSet();
    result.next();
    return result;
  }
}
