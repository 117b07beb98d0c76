package dev.quern.materializer.serving.inventory;

import dev.quern.warehouse.TableSize;

/** One of Quern's own tables. It is written once and never changed. */
public record StoredTable(String name, TableSize size) {}
