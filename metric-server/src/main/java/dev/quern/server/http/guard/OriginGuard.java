package dev.quern.server.http.guard;

import static java.util.Objects.requireNonNullElse;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Refuses what a browser sends for a page from elsewhere, to which it may add a saved password.
 * Such a page either names itself in {@code Origin}, or has pointed its own domain at this machine
 * and so names it in {@code Host}. The second gets no saved password, so it matters only without
 * sign-in.
 */
@Singleton
final class OriginGuard {
  private static final int BEFORE_OTHER_FILTERS = 1000;

  private final AccessControl access;
  private final RequestRejector rejector;

  OriginGuard(AccessControl access, RequestRejector rejector) {
    this.access = access;
    this.rejector = rejector;
  }

  void install(@Observes Filters filters) {
    filters.register(this::check, BEFORE_OTHER_FILTERS);
  }

  private void check(RoutingContext context) {
    context.response().putHeader("X-Content-Type-Options", "nosniff");
    objection(context.request())
        .ifPresentOrElse(
            why -> rejector.turnAway(context, null, new QuernException(ErrorCode.FORBIDDEN, why)),
            context::next);
  }

  private Optional<String> objection(HttpServerRequest request) {
    HostAndPort host = request.authority();
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    boolean needsOwnName = access.auth() == null && (access.isLoopback() || origin != null);
    if (needsOwnName && (host == null || !Loopback.isNamedBy(host.host()))) {
      return Optional.of("without sign-in, the Host header must name localhost or 127.0.0.1");
    }
    return isEmbeddedElsewhere(request)
            || (origin != null && (host == null || !isOwn(origin, host)))
        ? Optional.of("a page on another origin may not call this server")
        : Optional.empty();
  }

  /** An image or a script is fetched without {@code Origin}. */
  private static boolean isEmbeddedElsewhere(HttpServerRequest request) {
    String site = requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "");
    return site.endsWith("-site") && !"document".equals(request.getHeader("Sec-Fetch-Dest"));
  }

  /** A server with sign-in may stand behind a proxy that ends TLS. */
  private boolean isOwn(String origin, HostAndPort host) {
    String own = "://" + host.host() + (host.port() < 0 ? "" : ":" + host.port());
    return origin.equalsIgnoreCase("http" + own)
        || (access.auth() != null && origin.equalsIgnoreCase("https" + own));
  }
}
