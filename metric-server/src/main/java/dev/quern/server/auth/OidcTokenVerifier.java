package dev.quern.server.auth;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.AuthConfig;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.security.AuthenticationFailedException;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Has Quarkus check a token's signature, issuer, audience and times against the issuer's keys. */
public final class OidcTokenVerifier implements TokenVerifier {
  private static final System.Logger LOG = System.getLogger(OidcTokenVerifier.class.getName());
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private static final ObjectMapper JSON = new ObjectMapper();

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
        .map(verified -> verified != null && !verified.isAnonymous())
        .map(isValid -> isValid ? credential(claims(token)) : Optional.<Credential>empty())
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
        WARNING,
        "Cannot check a token with " + config.issuer() + ": " + failure.getClass().getSimpleName());
    throw new QuernException(
        ErrorCode.WAREHOUSE_UNAVAILABLE, "the token cannot be checked now; the issuer may be down");
  }

  private static JsonNode claims(String verifiedToken) {
    try {
      return JSON.readTree(Base64.getUrlDecoder().decode(verifiedToken.split("\\.", -1)[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Maps the claims to a credential as the settings say, or returns empty if they name nobody. */
  private Optional<Credential> credential(JsonNode claims) {
    Map<String, List<String>> attributes = new HashMap<>();
    config.attributeClaims().forEach((key, claim) -> attributes.put(key, values(claims, claim)));
    Set<String> roles = Set.copyOf(values(claims, config.rolesClaim()));
    Instant expiry = Instant.ofEpochSecond(claims.path("exp").asLong());
    return values(claims, config.nameClaim()).stream()
        .findFirst()
        .map(name -> new Credential.Token(new Identity(name, roles, attributes), expiry));
  }

  /**
   * Returns a claim's values. A name is tried whole before it is tried as a dotted path, since
   * issuers use both URLs and nested objects for claims.
   */
  private static List<String> values(JsonNode claims, String name) {
    JsonNode claim = claims.has(name) ? claims.path(name) : claims.at("/" + name.replace('.', '/'));
    return (claim.isArray() ? claim.valueStream() : Stream.of(claim))
        .filter(item -> item.isValueNode() && !item.isNull())
        .map(JsonNode::asText)
        .filter(text -> !text.isEmpty())
        .toList();
  }
}
