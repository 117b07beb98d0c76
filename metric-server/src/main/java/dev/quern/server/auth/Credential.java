package dev.quern.server.auth;

import dev.quern.model.access.Identity;
import dev.quern.server.config.AuthConfig;
import java.time.Instant;

/**
 * What a client has proved. It may stop being enough, so it is checked again for each statement.
 */
public sealed interface Credential {
  String name();

  /** Nothing, on a server without sign-in. */
  record Unverified(String name) implements Credential {}

  /** That it knows a configured user's password. */
  record Password(String name, AuthConfig.Password password) implements Credential {}

  /** That the issuer vouches for it, for a time. */
  record Token(Identity identity, Instant expiry) implements Credential {
    @Override
    public String name() {
      return identity.name();
    }
  }
}
