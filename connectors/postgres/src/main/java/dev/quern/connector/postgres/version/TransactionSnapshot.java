package dev.quern.connector.postgres.version;

import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;

/**
 * Says which commits of the whole server a transaction sees.
 *
 * @param snapshot in the form {@code xmin:xmax:open transactions}
 * @param started the time at which the server started
 */
record TransactionSnapshot(String snapshot, String started, Server server) {
  enum Server {
    PRIMARY,
    STANDBY
  }

  private static final String QUERY =
      "SELECT pg_current_snapshot()::text, pg_postmaster_start_time()::text, pg_is_in_recovery()";

  static TransactionSnapshot of(JdbcRunner statements) {
    MetadataRow row = statements.lookUp(QUERY).get(0);
    return new TransactionSnapshot(
        row.text(0), row.text(1), row.flag(2) ? Server.STANDBY : Server.PRIMARY);
  }

  /** A standby does not list open transactions, so one can commit and not change the snapshot. */
  boolean surelySeesSameCommitsAs(TransactionSnapshot other) {
    return equals(other) && (server == Server.PRIMARY || noneIsOpen());
  }

  private boolean noneIsOpen() {
    String[] bounds = snapshot.split(":", -1);
    return bounds[0].equals(bounds[1]);
  }
}
