package dev.quern.bench;

import java.io.IOException;
import java.util.concurrent.Callable;

/**
 * A system under test, and how to query it.
 *
 * @param writer makes the request for a question, before the clock starts
 * @param maxPerRound lets a slow contender answer only the first questions of each round
 */
record Contender(
    String name, Callable<QueryClient> connect, RequestWriter writer, int maxPerRound) {
  interface RequestWriter {
    String of(TileQuery question) throws IOException;
  }

  Contender(String name, Callable<QueryClient> connect, RequestWriter writer) {
    this(name, connect, writer, Integer.MAX_VALUE);
  }

  Contender named(String other) {
    return new Contender(other, connect, writer, maxPerRound);
  }

  /** Returns this contender, limited to one load of the dashboard in each round. */
  Contender slow() {
    return new Contender(name, connect, writer, Dashboard.TILES);
  }
}
