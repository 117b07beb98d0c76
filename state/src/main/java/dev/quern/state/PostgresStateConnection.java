package dev.quern.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** A connection to shared state that reconnects by itself, and fails fast while it cannot. */
final class PostgresStateConnection implements StateConnection {
  private static final Duration BACK_OFF = Duration.ofSeconds(1);
  private static final int CONNECT_SECONDS = 3;
  private static final int SILENCE_SECONDS = 30;

  /** These SQLSTATEs mean a lost connection, a shutdown, a lack of resources or a timeout. */
  private static final Pattern OUTAGE = Pattern.compile("08.*|57.*|53.*|55P03|25P03|25006");

  private final StateConfig config;
  private final DataSource source;

  @GuardedBy("this")
  private @Nullable Handle handle;

  @GuardedBy("this")
  private boolean isMigrated;

  @GuardedBy("this")
  private @Nullable QuernException outage;

  @GuardedBy("this")
  private long outageAt;

  PostgresStateConnection(StateConfig config) {
    this.config = config;
    this.source = source(config);
  }

  @Override
  public synchronized <T> T inTransaction(Function<Handle, T> work) {
    if (outage != null && System.nanoTime() - outageAt < BACK_OFF.toNanos()) {
      throw outage;
    }
    try {
      T result = connected().inTransaction(work::apply);
      outage = null;
      return result;
    } catch (JdbiException | FlywayException failure) {
      SQLException cause = firstSqlFault(failure);
      if (cause == null || !OUTAGE.matcher(String.valueOf(cause.getSQLState())).matches()) {
        throw handle == null ? cannotOpen(cause == null ? failure : cause) : failure;
      }
      close();
      outageAt = System.nanoTime();
      outage =
          new QuernException(
              ErrorCode.STATE_UNAVAILABLE,
              "the state database is unavailable: " + firstLine(cause));
      throw outage;
    }
  }

  @GuardedBy("this")
  private Handle connected() {
    if (handle == null) {
      if (!isMigrated) {
        requireUnpublished();
        StateConnection.migrate(source, config.schema());
        isMigrated = true;
      }
      Handle opened = Jdbi.create(source).open();
      handle = opened;
      // A server that freezes in a transaction may hold up the others only for its lease.
      opened.execute(
          "SELECT set_config('search_path', ?, false), set_config('idle_in_transaction_session_timeout', ?, false), set_config('lock_timeout', '20s', false)",
          config.schema(),
          String.valueOf(Math.min(config.lease().toMillis(), 5_000)));
    }
    return handle;
  }

  /**
   * Refuses a database that publishes all its tables. The state must outlast a crash, so it cannot
   * use unlogged tables to stay out of a publication.
   */
  private void requireUnpublished() {
    String sql =
        "SELECT pubname FROM pg_publication WHERE puballtables"
            + " AND NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = ?)";
    Optional<String> publication =
        Jdbi.create(source)
            .withHandle(db -> db.select(sql, config.schema()).mapTo(String.class).findFirst());
    if (publication.isPresent()) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "the state's tables would join publication %s and stop its subscribers; point state.url at another database"
              .formatted(publication.get()));
    }
  }

  @Override
  public synchronized void close() {
    Handle open = handle;
    handle = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (JdbiException alreadyLost) {
      // There is nothing left to close.
    }
  }

  private static DataSource source(StateConfig config) {
    var source = new PGSimpleDataSource();
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setLoginTimeout(2 * CONNECT_SECONDS);
    source.setSocketTimeout(SILENCE_SECONDS);
    source.setApplicationName("quern state");
    source.setReWriteBatchedInserts(true);
    try {
      source.setUrl(config.url());
      for (var property : config.login().properties().entrySet()) {
        source.setProperty(property.getKey(), property.getValue());
      }
    } catch (IllegalArgumentException | SQLException quotesTheSecret) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION, "the driver cannot read state.url or state.properties");
    }
    Optional.ofNullable(config.login().user()).ifPresent(source::setUser);
    Optional.ofNullable(config.login().password()).ifPresent(source::setPassword);
    return source;
  }

  private static @Nullable SQLException firstSqlFault(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(SQLException.class::isInstance)
        .map(SQLException.class::cast)
        .findFirst()
        .orElse(null);
  }

  private static QuernException cannotOpen(Exception cause) {
    return new QuernException(
        ErrorCode.INVALID_DEFINITION, "cannot open the state database: " + firstLine(cause));
  }

  private static String firstLine(Exception cause) {
    return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
  }
}
