package dev.quern.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Quern's state: an SQLite file, or a PostgreSQL schema that servers share. Transactions take
 * turns, across servers too. Shared state can fail with {@code STATE_UNAVAILABLE}.
 */
public final class StateDatabase implements AutoCloseable {
  @GuardedBy("this")
  private final StateConnection connection;

  private final Consumer<Handle> lock;

  private StateDatabase(StateConnection connection, Consumer<Handle> lock) {
    this.connection = connection;
    this.lock = lock;
  }

  public static StateDatabase open(Path stateDir) {
    return new StateDatabase(SqliteStateConnection.open(stateDir), db -> {});
  }

  /** Connects at its first use, so that a server can start while the database is down. */
  public static StateDatabase shared(StateConfig config) {
    return new StateDatabase(
        new PostgresStateConnection(config),
        db ->
            db.execute(
                "SELECT pg_advisory_xact_lock(hashtext('quern'), hashtext(?))", config.schema()));
  }

  /** Returns the id that sets this project's tables apart from others in the same schema. */
  public String projectId() {
    return transaction(
        db -> {
          db.execute("INSERT INTO project VALUES (1, ?) ON CONFLICT DO NOTHING", Ids.random());
          return db.select("SELECT id FROM project").mapTo(String.class).one();
        });
  }

  public synchronized <T> T transaction(Function<Handle, T> work) {
    return connection.inTransaction(
        db -> {
          lock.accept(db);
          return work.apply(db);
        });
  }

  public void write(Consumer<Handle> work) {
    transaction(
        db -> {
          work.accept(db);
          return true;
        });
  }

  /** Runs the work, and returns false if an outage of the state database ended it. */
  public static boolean unlessDown(Runnable work) {
    try {
      work.run();
      return true;
    } catch (QuernException failure) {
      if (!isOutage(failure)) {
        throw failure;
      }
      return false;
    }
  }

  public static boolean isOutage(RuntimeException failure) {
    return failure instanceof QuernException known && known.code() == ErrorCode.STATE_UNAVAILABLE;
  }

  @Override
  public synchronized void close() {
    connection.close();
  }
}
