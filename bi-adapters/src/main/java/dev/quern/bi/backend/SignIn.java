package dev.quern.bi.backend;

import dev.quern.bi.auth.ScramVerifier;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** How a client must prove who it is. */
public sealed interface SignIn {
  /** It need not. */
  record Trusted(Account account) implements SignIn {}

  /** By SCRAM-SHA-256. One of the two callbacks is called, and either may refuse or delay. */
  record Scram(ScramVerifier verifier, Supplier<Account> proved, Runnable failed)
      implements SignIn {}

  /** By sending a secret, which the check refuses with an empty result. Only over TLS. */
  record Secret(Function<String, Optional<Account>> check) implements SignIn {}
}
