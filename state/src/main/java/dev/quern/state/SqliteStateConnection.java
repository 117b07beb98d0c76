package dev.quern.state;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A connection to the state in an SQLite file in the project's folder. */
final class SqliteStateConnection implements StateConnection {
  private static final System.Logger LOG = System.getLogger(SqliteStateConnection.class.getName());

  private final Path file;
  private Handle handle;

  private SqliteStateConnection(Path file) {
    this.file = file;
    this.handle = Jdbi.create(sqlite(file)).open();
  }

  static SqliteStateConnection open(Path stateDir) {
    Path file = stateDir.resolve("state.db");
    try {
      Files.createDirectories(stateDir);
      StateConnection.migrate(sqlite(file));
      return new SqliteStateConnection(file);
    } catch (IOException | FlywayException | JdbiException failure) {
      throw new QuernException(
          ErrorCode.INTERNAL,
          "cannot open %s: %s. Deleting %s loses history, never answers"
              .formatted(file, cause(failure), stateDir),
          failure);
    }
  }

  @Override
  public <T> T inTransaction(Function<Handle, T> work) {
    try {
      if (!handle.isClosed() && !handle.isInTransaction() && !Files.exists(file)) {
        restore();
      }
      return handle.inTransaction(work::apply);
    } catch (JdbiException failure) {
      throw failure.getCause() instanceof SQLiteException cause && isOfDisk(cause)
          ? cannotUse(failure)
          : failure;
    }
  }

  /** Restores a deleted file, which stays readable while open but would be lost at the exit. */
  private void restore() {
    Path copy = file.resolveSibling("state.db.restored");
    try {
      if (!Files.isDirectory(copy.resolve("../..").toAbsolutePath().normalize())) {
        // The whole project is gone.
        return;
      }
      Files.createDirectories(copy.getParent());
      Files.deleteIfExists(copy);
      handle.execute("VACUUM INTO ?", copy.toString());
      for (String suffix : List.of("-wal", "-shm")) {
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
      }
      Files.move(copy, file);
    } catch (IOException failure) {
      throw cannotUse(failure);
    }
    handle.close();
    handle = Jdbi.create(sqlite(file)).open();
    LOG.log(
        System.Logger.Level.WARNING, "{0} was deleted while in use, and has been restored", file);
  }

  private static boolean isOfDisk(SQLiteException failure) {
    // The low byte is the primary code.
    return switch (SQLiteErrorCode.getErrorCode(failure.getResultCode().code & 0xff)) {
      case SQLITE_FULL, SQLITE_IOERR, SQLITE_CANTOPEN, SQLITE_READONLY -> true;
      default -> false;
    };
  }

  private QuernException cannotUse(Exception failure) {
    return new QuernException(
        ErrorCode.STORAGE_FAILURE, "cannot write to " + file + ": " + cause(failure), failure);
  }

  @Override
  public void close() {
    handle.close();
  }

  private static DataSource sqlite(Path file) {
    var config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    // A killed process loses nothing. A power cut may lose the last commits, which cost a rebuild.
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.enforceForeignKeys(true);
    config.setGetGeneratedKeys(false);
    var source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    return source;
  }

  private static String cause(Exception failure) {
    Throwable cause = failure.getCause() instanceof SQLException sql ? sql : failure;
    return cause.toString().lines().findFirst().orElse("");
  }
}
