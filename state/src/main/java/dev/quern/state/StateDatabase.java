package dev.quern.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;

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

  /**
   * Gives the project a new id if its folder is a copy, so that it leaves the original's tables
   * alone. A moved folder has the same file key, and a restored one has the same path.
   */
  public void claimFolder(Path folder) {
    Path note = folder.resolve("home");
    try {
      List<String> home =
          List.of(
              "path " + folder.toRealPath().toUri(),
              "key " + Files.readAttributes(folder, BasicFileAttributes.class).fileKey());
      List<String> known = Files.exists(note) ? Files.readAllLines(note) : List.of();
      if (!known.isEmpty() && Collections.disjoint(known, home)) {
        execute("UPDATE project SET id = ?", Ids.random());
      }
      if (!known.equals(home)) {
        Files.write(note, home);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

  /** Runs one statement in a transaction of its own, as do {@link #list} and {@link #value}. */
  public void execute(String sql, Object... values) {
    transaction(db -> db.execute(sql, values));
  }

  public <T> List<T> list(String sql, RowMapper<T> mapper, Object... values) {
    return transaction(db -> db.select(sql, values).map(mapper).list());
  }

  public <T> Optional<T> value(String sql, Class<T> type, Object... values) {
    return transaction(db -> db.select(sql, values).mapTo(type).findOne());
  }

  /** Returns what was read, or nothing if an outage of the state database ended the read. */
  public static <T> Optional<T> readUnlessDown(Supplier<T> read) {
    var result = new AtomicReference<T>();
    unlessDown(() -> result.set(read.get()));
    return Optional.ofNullable(result.get());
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
