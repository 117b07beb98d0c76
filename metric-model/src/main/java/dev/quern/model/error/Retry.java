package dev.quern.model.error;

import java.util.function.IntFunction;

/** Starts an operation over when a source changes under it. */
public final class Retry {
  private Retry() {}

  /**
   * Runs {@code operation} up to {@code attempts} times, giving it the attempt's number from 1. Any
   * other failure ends it at once.
   *
   * @throws SourceChangedException if a source changed during the last attempt too
   */
  public static <T> T onSourceChange(int attempts, IntFunction<T> operation) {
    for (int attempt = 1; attempt < attempts; attempt++) {
      try {
        return operation.apply(attempt);
      } catch (SourceChangedException startOver) {
        // The next attempt reads the source as it is now.
      }
    }
    return operation.apply(attempts);
  }
}
