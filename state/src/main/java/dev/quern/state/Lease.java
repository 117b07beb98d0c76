package dev.quern.state;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The right to change materializations, which one of the servers that share state has at a time. It
 * has a connection of its own, so that no other work delays its renewal.
 */
public final class Lease implements AutoCloseable {
  private static final String NOW = "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";

  private static final String TAKE_OR_RENEW =
      """
      INSERT INTO lease VALUES (1, :me, :address, 1, $NOW + :millis)
      ON CONFLICT (only_row) DO UPDATE
      SET holder = :me, address = :address, expires_at = $NOW + :millis,
        term = CASE WHEN lease.expires_at > $NOW THEN lease.term ELSE lease.term + 1 END
      WHERE lease.holder = :me OR lease.expires_at <= $NOW
      RETURNING term
      """
          .replace("$NOW", NOW);

  /** {@code until} is on the local monotonic clock, and never after the expiry in the database. */
  private record Held(long term, long until) {}

  private final String me = Ids.random();
  private final StateConnection connection;
  private final Duration length;
  private volatile @Nullable Held held;

  public Lease(StateConfig config) {
    this.connection = new PostgresStateConnection(config);
    this.length = config.lease();
  }

  /** Renews it, or takes it if it has run out. */
  public void keep(String address) {
    long asked = System.nanoTime();
    Optional<Long> term =
        connection.inTransaction(
            db ->
                db.createQuery(TAKE_OR_RENEW)
                    .bindMap(Map.of("me", me, "address", address, "millis", length.toMillis()))
                    .mapTo(Long.class)
                    .findOne());
    held = term.isEmpty() ? null : new Held(term.get(), asked + length.toNanos());
  }

  /** Returns the term, or nothing unless this server holds the lease now. */
  public OptionalLong term() {
    Held now = held;
    return now != null && System.nanoTime() - now.until() < 0
        ? OptionalLong.of(now.term())
        : OptionalLong.empty();
  }

  /** Returns where its holder serves HTTP, if that is another server. */
  public Optional<String> otherHolder() {
    return connection.inTransaction(
        db ->
            db.select("SELECT address FROM lease WHERE holder <> ? AND expires_at > " + NOW, me)
                .mapTo(String.class)
                .findOne());
  }

  /**
   * Fails a transaction unless the lease is still held in that term. Its lock keeps anyone from
   * taking over until the transaction has ended.
   */
  public void fence(Handle db, long term) {
    String sql = "SELECT term FROM lease WHERE holder = ? AND term = ? AND expires_at > " + NOW;
    if (db.select(sql + " FOR SHARE", me, term).mapTo(Long.class).findOne().isEmpty()) {
      throw lost();
    }
  }

  public static QuernException lost() {
    return new QuernException(
        ErrorCode.STATE_UNAVAILABLE, "this server does not hold the lease, so it changed nothing");
  }

  /** Gives up the lease, so that another server can take it at once. */
  @Override
  public void close() {
    try (connection) {
      if (held != null) {
        held = null;
        connection.inTransaction(
            db -> db.execute("UPDATE lease SET expires_at = 0 WHERE holder = ?", me));
      }
    } catch (QuernException unreachable) {
      // The lease runs out by itself.
    }
  }
}
