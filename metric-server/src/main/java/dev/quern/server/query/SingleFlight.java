package dev.quern.server.query;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Tracks the statements that are filling the cache, so that identical ones can wait for them. */
final class SingleFlight {
  private final Map<ResultCache.Key, Flight> running = new ConcurrentHashMap<>();

  /**
   * Waits for the rows of an identical statement that is running. It returns nothing if there is
   * none, or it fails or has too many rows.
   */
  Optional<List<@Nullable Object[]>> await(ResultCache.Key key) {
    Flight flight = running.get(key);
    try {
      return flight == null ? Optional.empty() : flight.outcome.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(
          ErrorCode.CANCELLED, "the query was stopped while an identical one ran", e);
    } catch (ExecutionException e) {
      throw new IllegalStateException("a flight never fails", e);
    }
  }

  /** Registers a run that others may wait for, unless another was registered first. */
  Optional<Flight> lead(ResultCache.Key key) {
    Flight flight = new Flight(key);
    return running.putIfAbsent(key, flight) == null ? Optional.of(flight) : Optional.empty();
  }

  /** Returns a run that nobody waits for. */
  Flight alone(ResultCache.Key key) {
    return new Flight(key);
  }

  /** One run. If it is closed without rows, those who wait for it run the statement themselves. */
  final class Flight implements AutoCloseable {
    private final ResultCache.Key key;
    private final CompletableFuture<Optional<List<@Nullable Object[]>>> outcome =
        new CompletableFuture<>();

    private Flight(ResultCache.Key key) {
      this.key = key;
    }

    void complete(List<@Nullable Object[]> rows) {
      outcome.complete(Optional.of(rows));
      close();
    }

    @Override
    public void close() {
      running.remove(key, this);
      outcome.complete(Optional.empty());
    }
  }
}
