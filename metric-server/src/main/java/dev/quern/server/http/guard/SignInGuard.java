package dev.quern.server.http.guard;

import static dev.quern.model.error.QuernException.invalidRequest;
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
          .onFailure(failure -> turnAway(request, failure));
    }
  }

  private void turnAway(RoutingContext request, Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
    rejector.turnAway(request, basic(request.request()).get(0), cause);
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
      throw invalidRequest(VIEWER_HEADER + " must name exactly one viewer");
    }
    return named.isEmpty() ? null : unescape(named.get(0));
  }

  /** Not every client can send UTF-8 in a header, so it may be percent-encoded. */
  private static String unescape(String header) {
    try {
      return URLDecoder.decode(
          new String(header.getBytes(ISO_8859_1), UTF_8).replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw invalidRequest("in " + VIEWER_HEADER + ", write % as %25");
    }
  }

  private CompletableFuture<Optional<Credential>> signIn(HttpServerRequest request) {
    String token = authorization(request, "Bearer");
    if (token != null) {
      return tokens.check(token);
    }
    List<String> basic = basic(request);
    return basic.size() == 2
        ? access
            .passwords()
            .check(request.remoteAddress().hostAddress(), basic.get(0), basic.get(1))
        : CompletableFuture.completedFuture(Optional.empty());
  }

  /** Returns the name and password of a Basic header, or as much of them as it has. */
  private static List<String> basic(HttpServerRequest request) {
    String base64 = requireNonNullElse(authorization(request, "Basic"), "");
    try {
      return List.of(new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2));
    } catch (IllegalArgumentException malformed) {
      return List.of("");
    }
  }

  private static @Nullable String authorization(HttpServerRequest request, String scheme) {
    Matcher header =
        AUTHORIZATION.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
    return header.matches() && header.group(1).equalsIgnoreCase(scheme) ? header.group(2) : null;
  }

  private static QuernException refusal(HttpServerRequest request) {
    return new QuernException(
        ErrorCode.UNAUTHENTICATED,
        request.headers().contains("Authorization")
            ? "the user name, password or token is not valid"
            : "sign in with a user name and password, or a bearer token");
  }
}
