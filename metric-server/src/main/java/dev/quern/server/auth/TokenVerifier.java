package dev.quern.server.auth;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Checks bearer tokens. */
public interface TokenVerifier {
  /** Rejects every token. It is used when no issuer is configured. */
  TokenVerifier NONE = token -> CompletableFuture.completedFuture(Optional.empty());

  /** The shape of a signed JSON Web Token. */
  Pattern JWT = Pattern.compile("e[wy][\\w-]{10,}+\\.[\\w-]++\\.[\\w-]*+");

  static boolean looksLikeOne(String secret) {
    return JWT.matcher(secret).matches();
  }

  /** Checks a token without blocking. The result is empty if the token is not valid. */
  CompletableFuture<Optional<Credential>> check(String token);
}
