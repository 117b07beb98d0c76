package dev.quern.model.error;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Lets one thread stop the work of another. The first cause given is the one that counts. */
public final class Cancellation {
  private final CompletableFuture<QuernException> cause = new CompletableFuture<>();

  public void cancel(String why) {
    cancel(new QuernException(ErrorCode.CANCELLED, why));
  }

  public void cancel(QuernException why) {
    cause.complete(why);
  }

  public Optional<QuernException> cause() {
    return cause.isDone() ? Optional.of(cause.join()) : Optional.empty();
  }

  public boolean isCancelled() {
    return cause.isDone();
  }

  /** Runs {@code stop} on the cancelling thread, or at once if this is already cancelled. */
  public void onCancel(Runnable stop) {
    var unused = cause.thenRun(stop);
  }

  /** Throws the cause, if it is cancelled. */
  public void check() {
    if (cause.isDone()) {
      throw cause.join();
    }
  }
}
