package dev.quern.connector.postgres.version;

import dev.quern.warehouse.jdbc.MetadataRow;
import dev.quern.warehouse.remote.JdbcRunner;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Versions a table by scanning its rows. The scan is skipped while nothing has committed. */
public final class RowScans {
  /** A write gives a row a new position or transaction id. The sum ignores the order of rows. */
  private static final String SCAN =
      "SELECT count(*), coalesce(sum(hashtidextended(ctid, (tableoid::int8 << 32) | xmin::text::int8)), 0) FROM ";

  record Scan(long rows, String hash) {}

  /** The size is kept too, because a crash empties an unlogged table without a commit. */
  private record Remembered(TransactionSnapshot visible, long bytes, Scan scan) {}

  private final Map<Long, Remembered> latest = new ConcurrentHashMap<>();

  Scan of(TableHierarchy hierarchy, JdbcRunner statements) {
    TableHierarchy.Member table = hierarchy.root();
    TransactionSnapshot visible = TransactionSnapshot.of(statements);
    Remembered known = latest.get(table.oid());
    if (known != null
        && known.bytes() == hierarchy.bytes()
        && visible.surelySeesSameCommitsAs(known.visible())) {
      return known.scan();
    }
    MetadataRow row = statements.aggregate(SCAN + table.name());
    var scan = new Scan(row.number(0), row.text(1));
    latest.put(table.oid(), new Remembered(visible, hierarchy.bytes(), scan));
    return scan;
  }
}
