package dev.quern.server.boot;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.util.Objects.requireNonNull;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.admission.Lane;
import dev.quern.server.auth.OidcTokenVerifier;
import dev.quern.server.config.Limits;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.ProjectLoader;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs the server in this process. Whatever can refuse to start is tried before Quarkus is, which
 * would report it with a stack trace.
 */
public final class ServerLauncher {
  private static final int SPARE = 200;
  private static final int MOST_WORKERS = 100_000;

  /** Quarkus makes its own beans, so this is the only way to hand it what was made before it. */
  private static volatile @Nullable Launch launch;

  private ServerLauncher() {}

  record Launch(
      ServeOptions options,
      OpenProject project,
      CompositeMeterRegistry meters,
      CompletableFuture<Void> warmedUp,
      Runnable whenReady,
      AtomicReference<@Nullable RuntimeException> failure) {}

  /**
   * Serves a project until the process is told to stop.
   *
   * @param whenReady runs on the calling thread once queries are answered
   * @throws QuernException with a one-line cause if the server cannot start; whatever {@code
   *     whenReady} throws stops the server and is thrown on
   */
  public static void serve(ServeOptions options, Runnable whenReady) {
    if (!options.isLoopback() && !options.allowsAnonymous()) {
      // A file with faults is reported when the project is opened.
      new ProjectLoader(options.dir(), System.getenv())
          .settings()
          .ifPresent(config -> requireSignIn(options, config));
    }
    checkAddress(options.host(), options.httpPort(), "--http-port");
    checkAddress(options.host(), options.pgPort(), "--pg-port");
    // Until Quarkus has read its settings, every logger would trace.
    Logger.getLogger("").setLevel(Level.WARNING);
    if (options.logsJson()) {
      System.setProperty("quarkus.log.console.json.enabled", "true");
    }
    System.setProperty("quarkus.http.host", options.host());
    System.setProperty("quarkus.http.port", Integer.toString(options.httpPort()));

    var meters = new CompositeMeterRegistry();

    var failure = new AtomicReference<@Nullable RuntimeException>();
    try (var project =
        new OpenProject(options.dir(), meters, options.loggedQueries(), Clock.systemUTC())) {
      ProjectConfig config = project.config();
      requireSignIn(options, config);
      config
          .oidc()
          .map(OidcTokenVerifier::quarkusSettings)
          .ifPresent(System.getProperties()::putAll);
      sizeHttpServer(config.limits());
      var warmedUp = CompletableFuture.runAsync(project::warmUp);
      launch = new Launch(options, project, meters, warmedUp, whenReady, failure);
      Quarkus.run(
          ServerLifecycle.class,
          (status, cause) -> {
            if (cause != null) {
              failure.set(new QuernException(ErrorCode.INTERNAL, "cannot start: " + cause, cause));
            }
          });
    }
    RuntimeException thrown = failure.get();
    if (thrown != null) {
      throw thrown;
    }
  }

  private static void sizeHttpServer(Limits limits) {
    // A query waits on its worker, so full queues must still leave workers for cached answers.
    long waiting = (long) limits.queries().queued() * Lane.values().length;
    long workers = Math.min(MOST_WORKERS, limits.queries().overall() + waiting + SPARE);
    System.setProperty("quarkus.thread-pool.max-threads", Long.toString(workers));
    // Connections past this limit are closed without an answer. Those just short of it are told why
    // they are refused.
    System.setProperty(
        "quarkus.http.limits.max-connections",
        Integer.toString(limits.http().connections() + SPARE));
  }

  static Launch launch() {
    return requireNonNull(launch, "Quarkus was started without ServerLauncher");
  }

  private static void requireSignIn(ServeOptions options, ProjectConfig config) {

    if (config.auth() == null && !options.isLoopback() && !options.allowsAnonymous()) {
      throw invalidRequest(
          "cannot listen on '"
              + options.host()
              + "': with no sign-in, only 127.0.0.1, ::1 or localhost is safe; add auth to quern.yaml, or pass --allow-anonymous");
    }
  }

  private static void checkAddress(String host, int port, String flag) {
    try {
      new ServerSocket(port, 1, InetAddress.getByName(host)).close();
    } catch (IOException e) {
      throw WireListener.cannotListen(host, port, flag, e);
    }
  }
}
