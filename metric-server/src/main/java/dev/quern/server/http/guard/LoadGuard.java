package dev.quern.server.http.guard;

import static java.util.Objects.requireNonNull;

import dev.quern.model.error.Cancellation;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.metrics.Meters;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Refuses requests on connections beyond the limit, and all requests once the server drains. Health
 * checks and metrics always pass.
 */
@Singleton
public final class LoadGuard {
  private static final int BEFORE_SIGN_IN = 1001;
  private static final String CANCELLATION = LoadGuard.class.getName();
  private static final String END = CANCELLATION + ".end";

  private final int maxConnections;
  private final RequestRejector rejector;
  private final Meters meters;
  private final Set<HttpConnection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicInteger unanswered = new AtomicInteger();
  private volatile boolean isDraining;

  LoadGuard(ProjectConfig config, RequestRejector rejector, MeterRegistry registry) {
    this.maxConnections = config.limits().http().connections();
    this.rejector = rejector;
    this.meters = new Meters(registry);
    meters.gauge(
        "quern.http.connections",
        "Open connections that have called the HTTP API",
        connections::size);
  }

  /** Returns the cancellation that fires if the client goes away, which frees its query's slot. */
  public static Cancellation cancellationOf(RoutingContext request) {
    return requireNonNull(request.get(CANCELLATION));
  }

  /** Returns a future that completes when the response has been written, or its client has gone. */
  static CompletableFuture<Void> endOf(RoutingContext request) {
    return requireNonNull(request.get(END));
  }

  public void refuseNewRequests() {
    isDraining = true;
  }

  public boolean hasUnansweredRequests() {
    return unanswered.get() > 0;
  }

  void install(@Observes Filters filters) {
    filters.register(this::check, BEFORE_SIGN_IN);
  }

  private void check(RoutingContext request) {
    if (request.normalizedPath().startsWith("/q/")) {
      request.next();
      return;
    }
    // The request is counted before the flag is read, so that a drain either waits for it or has it
    // refused.
    follow(request);
    if (isDraining) {
      refuse(request, ErrorCode.SHUTTING_DOWN, "the server is shutting down");
    } else if (!admit(request.request().connection())) {
      refuse(
          request,
          ErrorCode.OVERLOADED,
          maxConnections + " connections are open already" + LimitText.key("http_connections"));
    } else {
      request.next();
    }
  }

  private void follow(RoutingContext request) {
    var cancellation = new Cancellation();
    request.put(CANCELLATION, cancellation);
    var ended = new CompletableFuture<Void>();
    request.put(END, ended);
    unanswered.incrementAndGet();
    request.addEndHandler(
        end -> {
          unanswered.decrementAndGet();
          ended.complete(null);
          if (end.failed()) {
            // Cancelling can wait on the engine.
            request
                .vertx()
                .executeBlocking(
                    Executors.callable(() -> cancellation.cancel("the client went away")), false);
          }
        });
  }

  private boolean admit(HttpConnection connection) {
    if (connections.contains(connection)) {
      return true;
    }
    synchronized (connections) {
      if (connections.size() >= maxConnections) {
        return false;
      }
      connections.add(connection);
    }
    // A connection has one close handler, and Quarkus counts sockets with it.
    ((ConnectionBase) connection)
        .closeFuture()
        .onComplete(closed -> connections.remove(connection));
    return true;
  }

  private void refuse(RoutingContext request, ErrorCode code, String why) {
    String help = "Requests refused for the connection limit or a shutdown";
    meters.counter("quern.http.refusals", help, "code", code.name()).increment();
    if (request.request().version() != HttpVersion.HTTP_2) {
      request.response().putHeader("Connection", "close");
    }
    rejector.turnAway(request, null, new QuernException(code, why));
  }
}
