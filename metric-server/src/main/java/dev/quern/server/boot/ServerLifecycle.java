package dev.quern.server.boot;

import dev.quern.bi.wire.PgServer;
import dev.quern.model.error.LimitText;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.boot.ServerLauncher.Launch;
import dev.quern.server.http.guard.LoadGuard;
import dev.quern.state.StateConfig;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/** Runs the server once Quarkus listens: it gets ready, waits, and shuts down. */
@Singleton
@Unremovable
public final class ServerLifecycle implements QuarkusApplication {
  private static final System.Logger LOG = System.getLogger(ServerLifecycle.class.getName());

  /** The time allowed for telling clients that their queries were stopped. */
  private static final Duration NOTIFY_CLIENTS = Duration.ofSeconds(2);

  /** Closing waits for the engine, which cannot be interrupted in all that it does. */
  private static final Duration CLOSING = Duration.ofSeconds(7);

  private final Launch launch = ServerLauncher.launch();
  private final MeterRegistry prometheus;
  private final Vertx vertx;
  private final TokenVerifier tokens;
  private final LoadGuard http;
  private volatile boolean ready;
  private volatile @Nullable PgServer wire;

  ServerLifecycle(MeterRegistry prometheus, Vertx vertx, TokenVerifier tokens, LoadGuard http) {
    this.tokens = tokens;
    this.http = http;
    this.prometheus = prometheus;
    this.vertx = vertx;
  }

  @Override
  public int run(String... args) {
    try {
      getReady();
      launch.whenReady().run();
      Quarkus.waitForExit();
    } catch (RuntimeException failure) {
      // The launcher reports it, without Quarkus's stack trace.
      launch.failure().set(failure);
    }
    return 0;
  }

  private void getReady() {
    launch.meters().add(prometheus);
    launch.warmedUp().join();
    PgServer server = WireListener.start(launch.options(), launch.project(), tokens, vertx);
    wire = server;
    Gauge.builder("quern.pg.connections", server, PgServer::sessions)
        .description("Open connections over the PostgreSQL protocol")
        .register(prometheus);
    advertise();
    launch.project().startBackgroundWork();
    ready = true;
    TerminationSignal.onSignal(() -> drainAndExit(server));
    LOG.log(
        System.Logger.Level.INFO,
        "Serving %s at %s and jdbc:postgresql://%s:%d/quern"
            .formatted(launch.options().dir().normalize(), url(), host(), server.port()));
    LOG.log(System.Logger.Level.INFO, "The console is at " + url() + "/");
  }

  private void drainAndExit(PgServer server) {
    ready = false;
    http.refuseNewRequests();
    Duration grace = launch.project().config().limits().shutdownGrace();
    LOG.log(
        System.Logger.Level.INFO,
        "Shutting down; running queries have {0} to finish",
        LimitText.time(grace));
    try {
      drain(server, grace);
      launch.project().admission().shutDown();
      drain(server, NOTIFY_CLIENTS);
    } finally {
      CompletableFuture.delayedExecutor(CLOSING.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(ServerLifecycle::halt);
      System.exit(0);
    }
  }

  /** What is stored survives a crash, so it survives this. */
  private static void halt() {
    LOG.log(System.Logger.Level.WARNING, "The engine does not stop; exiting without it");
    Runtime.getRuntime().halt(0);
  }

  private void drain(PgServer server, Duration limit) {
    long end = System.nanoTime() + limit.toNanos();
    server.drain(limit);
    while (http.hasUnansweredRequests() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  /** After a signal the process ends when Quarkus has stopped, before the launcher could close. */
  void close(@Observes ShutdownEvent event) {
    Optional.ofNullable(wire).ifPresent(PgServer::close);
    launch.project().close();
  }

  private void advertise() {
    StateConfig state = launch.project().config().materializer().state();
    if (state != null) {
      URI stated = state.advertisedUrl();
      launch
          .project()
          .materializer()
          .replica()
          .advertise(stated == null ? AdvertisedAddress.of(launch.options()) : stated.toString());
    }
  }

  private String host() {
    String host = launch.options().host();
    return host.startsWith(":") ? "[" + host + "]" : host;
  }

  private String url() {
    return "http://" + host() + ":" + launch.options().httpPort();
  }

  /**
   * Reports the server as ready once the planner is warm. A broken view or warehouse is no reason
   * to send queries away. It needs no worker thread, since a stalled warehouse can tie them all up.
   */
  @Readiness
  @Singleton
  static final class Ready implements AsyncHealthCheck {
    private final ServerLifecycle serving;

    Ready(ServerLifecycle serving) {
      this.serving = serving;
    }

    @Override
    public Uni<HealthCheckResponse> call() {
      return Uni.createFrom()
          .item(HealthCheckResponse.named("quern").status(serving.ready).build());
    }
  }
}
