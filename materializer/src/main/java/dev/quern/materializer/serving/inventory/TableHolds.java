package dev.quern.materializer.serving.inventory;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.model.table.DataType;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The stored tables that one statement or background job keeps from being dropped. */
public final class TableHolds implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(TableHolds.class.getName());

  private final StoredTables tables;
  private final Inventory inventory;
  private final Queue<String> held = new ConcurrentLinkedQueue<>();

  public TableHolds(Inventory inventory) {
    this.tables = inventory.tables();
    this.inventory = inventory;
  }

  /** Returns the name for a table yet to be made, which is held like the others. */
  public String reserve() {
    String table = tables.reserve();
    held.add(table);
    return table;
  }

  public String qualify(String table) {
    return tables.qualify(table);
  }

  /** Holds a table, unless it is too late for that. */
  public boolean hold(String table) {
    return tables.hold(table) && held.add(table);
  }

  /** Tells whether a failure is of a kind that a missing, forbidden or damaged table causes. */
  public static boolean suggestsDamage(QuernException failure) {
    return failure.code() == ErrorCode.UNKNOWN_TABLE
        || failure.code() == ErrorCode.MISSING_PRIVILEGE
        || failure.code() == ErrorCode.INTERNAL;
  }

  /** Has the engine read every value of a table; if it cannot, the table is served no more. */
  public boolean discardIfBroken(String table, Session session) {
    String sql = "SELECT count(*) FROM (SELECT DISTINCT * FROM " + tables.qualify(table) + ") t";
    try (Rows rows = session.query(sql, List.of(DataType.BIGINT))) {
      rows.next();
      return false;
    } catch (QuernException failure) {
      if (!suggestsDamage(failure)) {
        throw failure;
      }
      LOG.log(System.Logger.Level.WARNING, "Discarding {0}: {1}", table, failure.getMessage());
      inventory.discard(table);
      return true;
    }
  }

  @Override
  public void close() {
    for (String table = held.poll(); table != null; table = held.poll()) {
      tables.release(table);
    }
  }
}
