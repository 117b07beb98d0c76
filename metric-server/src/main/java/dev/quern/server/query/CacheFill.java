package dev.quern.server.query;

import static java.util.Objects.requireNonNull;

import dev.quern.bi.backend.HeapShare;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies a result for the cache. It holds a small one back until it is whole, so that a slow client
 * cannot delay the others who share the run.
 */
final class CacheFill implements RowSink {
  private static final int MOST_ROWS_HELD = 10_000;

  private final RowSink client;
  private final RowBuffer entry;
  private final HeapShare.Claim claim;
  private final SingleFlight.Flight flight;
  private final List<@Nullable Object[]> held = new ArrayList<>();
  private @Nullable ResultHeader header;
  private boolean isStreaming;

  CacheFill(RowSink client, RowBuffer entry, HeapShare.Claim claim, SingleFlight.Flight flight) {
    this.claim = claim;
    this.client = client;
    this.entry = entry;
    this.flight = flight;
  }

  @Override
  public void start(ResultHeader started) {
    header = started;
  }

  @Override
  public void accept(@Nullable Object[] row) {
    entry.add(row);
    if (!entry.hasOverflowed() && !claim.growTo(entry.bytes())) {
      entry.overflow();
    }
    if (isStreaming) {
      client.accept(row);
      return;
    }
    held.add(row);
    if (held.size() > MOST_ROWS_HELD || entry.hasOverflowed()) {
      flight.close();
      release();
    }
  }

  /** Hands the rows on. It is called once they can be trusted. */
  void finish() {
    if (!isStreaming) {
      flight.complete(entry.rows());
      release();
    }
  }

  private void release() {
    isStreaming = true;
    client.start(requireNonNull(header));
    held.forEach(client::accept);
    held.clear();
  }
}
