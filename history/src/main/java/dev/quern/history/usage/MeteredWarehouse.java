package dev.quern.history.usage;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A warehouse that adds up what its sessions cost, in memory, until the ledger takes the sums. */
public final class MeteredWarehouse implements Warehouse {
  private final Warehouse warehouse;

  @GuardedBy("this")
  private Map<Work, Cost> costs = new HashMap<>();

  public MeteredWarehouse(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Returns the costs of the sessions that have closed since the last call. */
  public synchronized Map<Work, Cost> takeCosts() {
    Map<Work, Cost> taken = costs;
    costs = new HashMap<>();
    return taken;
  }

  private synchronized void add(Work work, Cost cost) {
    costs.merge(work, cost, Cost::plus);
  }

  @Override
  public Session open(Work work) {
    return new MeteredSession(warehouse.open(work), cost -> add(work, cost));
  }

  @Override
  public Connector connector() {
    return warehouse.connector();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return warehouse.columns(table);
  }

  @Override
  public Optional<EngineFunction> function(FunctionCall call) {
    return warehouse.function(call);
  }

  @Override
  public List<TableName> tablesNear(TableName table) {
    return warehouse.tablesNear(table);
  }

  @Override
  public String qualify(String storedTable) {
    return warehouse.qualify(storedTable);
  }

  @Override
  public void close() {
    warehouse.close();
  }
}
