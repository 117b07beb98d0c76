package dev.quern.materializer.serving.execution;

import dev.quern.warehouse.Session;
import dev.quern.warehouse.Warehouse;
import dev.quern.warehouse.Work;
import java.util.function.Function;

/** The time limit of a statement, which stops the engine calls that are made for it. */
public interface Deadline {
  /** Never runs out. Background work is stopped by a pause or a shutdown instead. */
  Deadline NONE = stop -> () -> {};

  /**
   * Has {@code stop} run if the time runs out before the cover is closed.
   *
   * @throws dev.quern.model.error.QuernException with {@code TIMEOUT} if it has run out already
   */
  Cover cover(Runnable stop);

  /** Opens a session and runs {@code steps} in it. The session is cancelled if time runs out. */
  default <T> T inSession(Warehouse warehouse, Work work, Function<Session, T> steps) {
    try (Session session = warehouse.open(work);
        Cover unused = cover(session::cancel)) {
      return steps.apply(session);
    }
  }

  /** Ends the deadline's hold on a call. */
  interface Cover extends AutoCloseable {
    @Override
    void close();
  }
}
