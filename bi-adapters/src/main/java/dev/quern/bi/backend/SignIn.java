package dev.quern.bi.backend;

import dev.quern.bi.auth.ScramVerifier;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a client must prove who it is. */
public sealed interface SignIn {
  /** The client is let in without proof. */
  record Trusted(Account account) implements SignIn {}

  /**
   * The client uses SCRAM-SHA-256. One of the two callbacks is called, and either may refuse or
   * delay.
   */
  record Scram(ScramVerifier verifier, Supplier<Account> proved, Runnable failed)
      implements SignIn {}

  /** The client sends a secret, over TLS only. The check returns empty for a wrong one. */
  record Secret(Function<String, Optional<Account>> check) implements SignIn {}
}
