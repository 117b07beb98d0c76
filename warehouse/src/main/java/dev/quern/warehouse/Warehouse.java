package dev.quern.warehouse;

import dev.quern.model.table.Catalog;

/** An engine with its source tables and Quern's own tables. Safe for concurrent use. */
public interface Warehouse extends Catalog, AutoCloseable {
  Connector connector();

  @Override
  default boolean hasSketches() {
    return connector().supports(Capability.SKETCHES);
  }

  /** Opens a session for one query or refresh. Cheap enough to call on every request. */
  Session open(Work work);

  /** Returns the SQL name of one of Quern's own tables, qualified and quoted. */
  String qualify(String storedTable);

  @Override
  void close();
}
