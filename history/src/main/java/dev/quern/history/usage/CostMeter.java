package dev.quern.history.usage;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.HashMap;
import java.util.Map;

/** Adds up what sessions cost, in memory, until the ledger takes it. */
public final class CostMeter {
  @GuardedBy("this")
  private Map<Work, Cost> unread = new HashMap<>();

  /** Wraps a warehouse so that this meter counts its sessions. */
  public Warehouse around(Warehouse warehouse) {
    return new MeteredWarehouse(warehouse, this);
  }

  synchronized void add(Work work, Cost cost) {
    unread.merge(work, cost, Cost::plus);
  }

  /** Returns what has been added since the last call. */
  synchronized Map<Work, Cost> take() {
    Map<Work, Cost> taken = unread;
    unread = new HashMap<>();
    return taken;
  }
}
