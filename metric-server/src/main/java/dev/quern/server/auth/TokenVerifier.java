package dev.quern.server.auth;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Checks bearer tokens. */
public interface TokenVerifier {
  /** Where no issuer is configured. */
  TokenVerifier NONE = token -> CompletableFuture.completedFuture(Optional.empty());

  /** The shape of a signed JSON Web Token. */
  Pattern JWT = Pattern.compile("e[wy][\\w-]{10,}+\\.[\\w-]++\\.[\\w-]*+");

  static boolean looksLikeOne(String secret) {
    return JWT.matcher(secret).matches();
  }

  /** Empty for a token that is not valid here and now. Never blocks. */
  CompletableFuture<Optional<Credential>> check(String token);
}
