package dev.quern.bi.backend;

import dev.quern.bi.error.PgException;
import java.net.InetAddress;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The server behind the protocol. It answers the queries that the catalog does not claim. */
public interface Backend extends QuerySource {
  /** A client that wants to connect. */
  record ConnectRequest(String user, InetAddress address, boolean isEncrypted) {}

  /**
   * A client whose connection the server has ended with an error.
   *
   * @param user the name that it gave, if it got so far
   * @param account null unless it had signed in
   */
  record Disconnect(
      @Nullable String user, InetAddress address, @Nullable Account account, PgException reason) {}

  SignIn signIn(ConnectRequest client);

  /** Reports a connection that the server ended. It must not block. */
  default void disconnected(Disconnect disconnect) {}

  /** Returns the {@code TimeZone} that a connection has until it sets its own. */
  ZoneId defaultZone();
}
