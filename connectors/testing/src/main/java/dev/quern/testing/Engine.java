package dev.quern.testing;

import dev.quern.warehouse.Connector;
import dev.quern.warehouse.Connectors;

/** The engines that the tests run on. */
public enum Engine {
  DUCKDB,
  TRINO,
  POSTGRES;

  public Connector connector() {
    return Connectors.named(name()).orElseThrow();
  }
}
