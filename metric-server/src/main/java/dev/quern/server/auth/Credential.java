package dev.quern.server.auth;

import dev.quern.model.access.Identity;
import dev.quern.server.config.AuthConfig;
import java.time.Instant;

/** What a client proved when it signed in. It can lapse, so each statement checks it again. */
public sealed interface Credential {
  String name();

  /** A name that nobody checked, because the server has no sign-in. */
  record Unverified(String name) implements Credential {}

  /** Proof that the client knows a configured user's password. */
  record Password(String name, AuthConfig.Password password) implements Credential {}

  /** An identity that the issuer vouches for until the token expires. */
  record Token(Identity identity, Instant expiry) implements Credential {
    @Override
    public String name() {
      return identity.name();
    }
  }
}
