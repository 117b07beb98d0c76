package dev.quern.server.http.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.quern.history.auditlog.Actor;
import dev.quern.model.access.Identity;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.auth.Credential;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.config.AuthConfig;
import dev.quern.server.console.ConsoleFiles;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out who sent each request. It blocks no thread. */
@Singleton
final class SignInGuard {
  private static final int AFTER_THE_ORIGIN_GUARD = 999;
  private static final String VIEWER_HEADER = "Quern-Viewer";
  private static final Credential NOBODY = new Credential.Unverified("anonymous");
  private static final Pattern HEALTH = Pattern.compile("/q/health(/(ready|live|started))?/?");
  private static final Pattern AUTHORIZATION = Pattern.compile("(?i)(Basic|Bearer) ++(\\S++)");
  private static final String METRICS = "/q/metrics";
  private static final String CHALLENGE = "WWW-Authenticate";
  private static final String WITHOUT_DIALOG = "Bearer realm=\"Quern\"";

  private final AccessControl access;
  private final TokenVerifier tokens;
  private final RequestRejector rejector;

  SignInGuard(AccessControl access, TokenVerifier tokens, RequestRejector rejector) {
    this.access = access;
    this.tokens = tokens;
    this.rejector = rejector;
  }

  void install(@Observes Filters filters) {
    filters.register(this::check, AFTER_THE_ORIGIN_GUARD);
  }

  private void check(RoutingContext request) {
    AuthConfig auth = access.auth();
    String path = request.normalizedPath();
    if (auth == null) {
      admit(request, NOBODY);
    } else if (isOpen(path, auth)) {
      request.next();
    } else if (path.equals(ConsoleFiles.PAGE)
        && !request.request().headers().contains("Authorization")) {
      // The body of this refusal is the console, which shows its sign-in form.
      request.response().setStatusCode(401).putHeader(CHALLENGE, WITHOUT_DIALOG);
      request.next();
    } else {
      spareScriptsTheDialog(request);
      Future.fromCompletionStage(signIn(request.request()), request.vertx().getOrCreateContext())
          .map(proved -> proved.orElseThrow(() -> refusal(request.request())))
          .onSuccess(credential -> admit(request, credential))
          .onFailure(
              failure ->
                  rejector.turnAway(
                      request,
                      claimedName(request.request()),
                      failure instanceof CompletionException
                          ? requireNonNull(failure.getCause())
                          : failure));
    }
  }

  private static boolean isOpen(String path, AuthConfig auth) {
    return HEALTH.matcher(path).matches()
        || ConsoleFiles.isAsset(path)
        || (auth.openMetrics() && path.equals(METRICS));
  }

  /** A browser would answer a Basic challenge with a dialog of its own, over the console's form. */
  private static void spareScriptsTheDialog(RoutingContext request) {
    if (request.request().headers().contains("X-Requested-With")) {
      request.addHeadersEndHandler(
          unused -> {
            if (request.response().headers().contains(CHALLENGE)) {
              request.response().putHeader(CHALLENGE, WITHOUT_DIALOG);
            }
          });
    }
  }

  private void admit(RoutingContext request, Credential credential) {
    try {
      var identity =
          new RequestIdentity(credential, viewer(request.request()), access.authorizer());
      identity.require(roleFor(request.normalizedPath()));
      identity.attachTo(request);
    } catch (QuernException refusal) {
      String viewer =
          requireNonNullElse(request.request().getHeader(VIEWER_HEADER), credential.name());
      rejector.refuse(
          request, new Actor(credential.name(), viewer, RequestAudit.peer(request)), refusal);
      return;
    }
    request.next();
  }

  /** Under {@code /api}, {@link RouteGuard} has the last word. */
  private static String roleFor(String path) {
    if (path.startsWith("/api/")
        || path.startsWith("/q/openapi")
        || path.equals(ConsoleFiles.PAGE)) {
      return Allowed.VIEWERS;
    }
    return path.equals(METRICS) ? Identity.MONITOR : Identity.ADMIN;
  }

  /** An empty or doubled header must not fall back on the account's own rights. */
  private static @Nullable String viewer(HttpServerRequest request) {
    List<String> named = request.headers().getAll(VIEWER_HEADER);
    if (named.size() > 1 || named.contains("")) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, VIEWER_HEADER + " must name exactly one viewer");
    }
    return named.isEmpty() ? null : unescape(named.get(0));
  }

  /** Not every client can send UTF-8 in a header, so it may be percent-encoded. */
  private static String unescape(String header) {
    try {
      return URLDecoder.decode(
          new String(header.getBytes(ISO_8859_1), UTF_8).replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw new QuernException(
          ErrorCode.INVALID_REQUEST, "in " + VIEWER_HEADER + ", write % as %25");
    }
  }

  private CompletableFuture<Optional<Credential>> signIn(HttpServerRequest request) {
    Matcher header =
        AUTHORIZATION.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
    if (header.matches()) {
      if (header.group(1).equalsIgnoreCase("Bearer")) {
        return tokens.check(header.group(2));
      }
      String[] pair = decode(header.group(2)).split(":", 2);
      if (pair.length == 2) {
        return access.passwords().check(request.remoteAddress().hostAddress(), pair[0], pair[1]);
      }
    }
    return CompletableFuture.completedFuture(Optional.empty());
  }

  private static @Nullable String claimedName(HttpServerRequest request) {
    Matcher header =
        AUTHORIZATION.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
    return header.matches() && header.group(1).equalsIgnoreCase("Basic")
        ? decode(header.group(2)).split(":", 2)[0]
        : null;
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }

  private static QuernException refusal(HttpServerRequest request) {
    return new QuernException(
        ErrorCode.UNAUTHENTICATED,
        request.headers().contains("Authorization")
            ? "the user name, password or token is not valid"
            : "sign in with a user name and password, or a bearer token");
  }
}
