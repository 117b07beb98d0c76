package dev.quern.connector.postgres.version;

import static java.util.Objects.requireNonNull;

import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.remote.StatementRunner;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Versions by a scan of all row versions, which is skipped while nothing at all has committed. */
public final class RowScans {
  /** A write gives a row a new place or a new writer. The sum does not depend on their order. */
  private static final String SCAN =
      "SELECT count(*), coalesce(sum(hashtidextended(ctid, (tableoid::int8 << 32) | xmin::text::int8)), 0) FROM ";

  record Scan(long rows, String hash) {}

  /** A crash empties an unlogged table without a commit, which its size shows. */
  private record Remembered(TransactionSnapshot moment, long bytes, Scan scan) {}

  private final Map<Long, Remembered> latest = new ConcurrentHashMap<>();

  Scan of(TableHierarchy family, StatementRunner statements) {
    TableHierarchy.Member table = family.root();
    TransactionSnapshot moment = TransactionSnapshot.of(statements);
    Remembered known = latest.get(table.oid());
    if (known != null
        && known.bytes() == family.bytes()
        && moment.surelySeesSameCommitsAs(known.moment())) {
      return known.scan();
    }
    try (Rows rows =
        statements.query(SCAN + table.name(), List.of(DataType.BIGINT, DataType.TEXT))) {
      var row = requireNonNull(rows.next());
      var scan = new Scan((Long) requireNonNull(row[0]), String.valueOf(row[1]));
      latest.put(table.oid(), new Remembered(moment, family.bytes(), scan));
      return scan;
    }
  }
}
