package dev.quern.materializer.serving;

import dev.quern.rewriter.render.EngineSql;
import dev.quern.rewriter.routing.ServedRoute;
import dev.quern.warehouse.Cost;
import dev.quern.warehouse.Rows;
import dev.quern.warehouse.Session;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A routed statement. The stored tables that it reads are kept until it is closed. */
public interface Reading extends AutoCloseable {
  /** One for each metric query of the plan, in order. A run may change their tier. */
  List<ServedRoute> routes();

  EngineSql sql();

  /**
   * The source versions that the answer reflects. With the SQL's text, a key for caching it. A run
   * may find newer ones, so ask again before storing its rows.
   */
  String versions();

  /**
   * Checks the joins, runs the statement, and confirms that the sources stood still. What {@code
   * consumer} makes of the rows may be trusted only once this has returned.
   *
   * @throws dev.quern.model.error.QuernException with {@code SOURCE_CHANGED} if a source moved or a
   *     stored table was broken: close this reading and read again, which avoids the cause
   */
  <T> T run(Session session, Function<Rows, T> consumer);

  /** Stops a run in the local tier, which the session that it was given knows nothing of. */
  default void cancel() {}

  /** The time that its runs have spent in the local tier. */
  default Cost localCost() {
    return Cost.NONE;
  }

  /** What a cached answer needs in order to be served again without being routed again. */
  default Optional<CacheValidator> receipt() {
    return Optional.empty();
  }

  @Override
  void close();
}
