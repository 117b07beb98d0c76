package dev.quern.history.usage;

import dev.quern.model.table.Column;
import dev.quern.model.table.EngineFunction;
import dev.quern.model.table.FunctionCall;
import dev.quern.model.table.TableName;
import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.List;
import java.util.Optional;

/** A warehouse that reports the cost of every session to a meter. */
record MeteredWarehouse(Warehouse warehouse, CostMeter meter) implements Warehouse {
  @Override
  public Session open(Work work) {
    return new MeteredSession(warehouse.open(work), cost -> meter.add(work, cost));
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
