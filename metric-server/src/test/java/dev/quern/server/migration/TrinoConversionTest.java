package dev.quern.server.migration;

import dev.quern.testing.Engine;
import org.junit.jupiter.api.Tag;

@Tag("engine")
class TrinoConversionTest extends RemoteConversionContract {
  TrinoConversionTest() {
    super(Engine.TRINO);
  }

  /** All twenty take minutes here. */
  @Override
  String usualExample() {
    return "tpch";
  }
}
