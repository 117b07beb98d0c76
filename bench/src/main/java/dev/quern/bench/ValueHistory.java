package dev.quern.bench;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The values that something has had, and when each may have been seen. */
final class ValueHistory<T> {
  @GuardedBy("this")
  private final List<T> values = new ArrayList<>();

  /** The time by which each value was sure to be in place. The last value may have none yet. */
  @GuardedBy("this")
  private final List<Long> settledAt = new ArrayList<>();

  void change(T value, Callable<?> putInPlace) throws Exception {
    synchronized (this) {
      values.add(value);
    }
    putInPlace.call();
    synchronized (this) {
      settledAt.add(System.nanoTime());
    }
  }

  /**
   * Returns the values that a reader may have seen between that {@link System#nanoTime} and now.
   */
  synchronized List<T> since(long time) {
    int first = settledAt.size() - 1;
    while (first > 0 && settledAt.get(first) - time > 0) {
      first--;
    }
    return List.copyOf(values.subList(first, values.size()));
  }
}
