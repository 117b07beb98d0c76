package dev.quern.server.auth;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.AuthConfig;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.security.AuthenticationFailedException;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Has Quarkus check a token's signature, issuer, audience and times against the issuer's keys. */
public final class OidcTokenVerifier implements TokenVerifier {
  private static final System.Logger LOG = System.getLogger(OidcTokenVerifier.class.getName());
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final AuthConfig.Oidc config;
  private final TenantIdentityProvider quarkus;

  public OidcTokenVerifier(AuthConfig.Oidc config, TenantIdentityProvider quarkus) {
    this.config = config;
    this.quarkus = quarkus;
  }

  /** Returns the settings that Quarkus needs before it starts. */
  public static Map<String, String> quarkusSettings(AuthConfig.Oidc config) {
    return Map.of(
        "quarkus.oidc.tenant-enabled", "true",
        "quarkus.oidc.auth-server-url", config.issuer(),
        "quarkus.oidc.token.issuer", config.issuer(),
        "quarkus.oidc.token.audience", config.audience().replace(",", "\\,"));
  }

  @Override
  public CompletableFuture<Optional<Credential>> check(String token) {
    if (!TokenVerifier.looksLikeOne(token)) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    return Uni.createFrom()
        .deferred(() -> quarkus.authenticate(new AccessTokenCredential(token)))
        .ifNoItem()
        .after(TIMEOUT)
        .fail()
        .map(
            verified ->
                verified == null || verified.isAnonymous()
                    ? Optional.<Credential>empty()
                    : JwtClaims.of(token).credential(config))
        .subscribeAsCompletionStage()
        .exceptionally(this::refuse);
  }

  /** Handles a failed check without showing its message, which may quote the token. */
  private Optional<Credential> refuse(Throwable thrown) {
    Throwable failure =
        thrown instanceof CompletionException ? requireNonNull(thrown.getCause()) : thrown;
    if (failure instanceof AuthenticationFailedException) {
      return Optional.empty();
    }
    LOG.log(
        System.Logger.Level.WARNING,
        "Cannot check a token with " + config.issuer() + ": " + failure.getClass().getSimpleName());
    throw new QuernException(
        ErrorCode.WAREHOUSE_UNAVAILABLE, "the token cannot be checked now; the issuer may be down");
  }
}
