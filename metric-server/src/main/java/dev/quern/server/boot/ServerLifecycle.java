package dev.quern.server.boot;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.google.common.net.InetAddresses;
import dev.quern.bi.wire.PgServer;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.boot.ServerLauncher.Launch;
import dev.quern.server.http.guard.LoadGuard;
import dev.quern.server.metrics.Meters;
import dev.quern.state.StateConfig;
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
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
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
  private final ServeOptions options = launch.options();
  private final OpenProject project = launch.project();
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
    PgServer server = WireListener.start(options, project, tokens, vertx);
    wire = server;
    String help = "Open connections over the PostgreSQL protocol";
    new Meters(prometheus).gauge("quern.pg.connections", help, server::sessions);
    advertise();
    project.startBackgroundWork();
    ready = true;
    TerminationSignal.onSignal(() -> drainAndExit(server));
    String url = "http://" + host() + ":" + options.httpPort();
    String jdbc = "jdbc:postgresql://" + host() + ":" + server.port() + "/quern";
    LOG.log(INFO, "Serving " + options.dir().normalize() + " at " + url + " and " + jdbc);
    LOG.log(INFO, "The console is at " + url + "/");
  }

  private void drainAndExit(PgServer server) {
    ready = false;
    http.refuseNewRequests();
    Duration grace = project.config().limits().shutdownGrace();
    LOG.log(INFO, "Shutting down; running queries have {0} to finish", LimitText.time(grace));
    try {
      drain(server, grace);
      project.admission().shutDown();
      drain(server, NOTIFY_CLIENTS);
    } finally {
      CompletableFuture.delayedExecutor(CLOSING.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(ServerLifecycle::halt);
      System.exit(0);
    }
  }

  /** What is stored survives a crash, so it survives this. */
  private static void halt() {
    LOG.log(WARNING, "The engine does not stop; exiting without it");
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
    project.close();
  }

  private void advertise() {
    StateConfig state = project.config().materializer().state();
    if (state != null) {
      URI stated = state.advertisedUrl();
      project.materializer().replica().advertise(stated == null ? ownAddress() : stated.toString());
    }
  }

  /** A server that listens on every address gives the one that its host's name resolves to. */
  private String ownAddress() {
    try {
      InetAddress listening = InetAddress.getByName(options.host());
      InetAddress reachable =
          listening.isAnyLocalAddress() ? InetAddress.getLocalHost() : listening;
      return "http://" + InetAddresses.toUriString(reachable) + ":" + options.httpPort();
    } catch (UnknownHostException e) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "this host's name does not resolve; set state.advertised_url",
          e);
    }
  }

  private String host() {
    String host = options.host();
    return host.startsWith(":") ? "[" + host + "]" : host;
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
