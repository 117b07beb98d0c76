package dev.quern.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntConsumer;

/** TPC-H on one engine, and the changes that are measured there. */
interface TpchSources extends AutoCloseable {
  int NEW_LINES = 6000;

  /** Attaches the tables to a project, and returns the settings for them. */
  String attachTo(Path project) throws IOException;

  /**
   * Returns the changes by name. Each takes the round's number, so that no two rounds are alike.
   */
  Map<String, IntConsumer> changes();

  /** Takes back what earlier changes added, where that would weigh on the next kind. */
  default void reset() throws IOException {}

  @Override
  void close();
}
