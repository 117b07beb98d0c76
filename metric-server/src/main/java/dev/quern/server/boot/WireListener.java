package dev.quern.server.boot;

import dev.quern.bi.backend.Backend;
import dev.quern.bi.backend.SignIn;
import dev.quern.bi.wire.PgServer;
import dev.quern.bi.wire.WireOptions;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.wire.DisconnectAuditor;
import dev.quern.server.wire.ViewBackend;
import dev.quern.server.wire.WireSignIn;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** Starts the PostgreSQL protocol for an open project. */
final class WireListener {
  private WireListener() {}

  static PgServer start(
      ServeOptions options, OpenProject project, TokenVerifier tokens, Vertx vertx) {
    ProjectConfig config = project.config();
    ProjectConfig.Tls tls = config.tls();
    SSLContext context = tls == null ? null : tlsContext(tls, options.dir(), vertx);
    var address = new InetSocketAddress(options.host(), options.pgPort());
    var wire = new WireOptions(address, context, config.limits().wire());
    Function<Backend.ConnectRequest, SignIn> signIn =
        config.auth() == null
            ? ViewBackend::trust
            : new WireSignIn(project.passwords(), tokens, project.authorizer(), project.audit());
    var backend =
        new ViewBackend(
            project.queries(), config.timezone(), signIn, new DisconnectAuditor(project.audit()));
    try {
      return PgServer.start(wire, backend, project.systemCatalog());
    } catch (IOException taken) {
      throw cannotListen(options.host(), options.pgPort(), "--pg-port", taken);
    }
  }

  static QuernException cannotListen(String host, int port, String flag, IOException cause) {
    return new QuernException(
        ErrorCode.INVALID_REQUEST,
        "cannot listen on port %s of %s (%s); choose another with %s"
            .formatted(port, host, cause.getMessage(), flag),
        cause);
  }

  private static SSLContext tlsContext(ProjectConfig.Tls tls, Path project, Vertx vertx) {
    Path certificate = readable(project.resolve(tls.certificate()), "certificate");
    Path key = readable(project.resolve(tls.key()), "key");
    try {
      var files =
          new PemKeyCertOptions().setCertPath(certificate.toString()).setKeyPath(key.toString());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(files.getKeyManagerFactory(vertx).getKeyManagers(), null, null);
      return context;
    } catch (Exception failure) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION,
          "tls: %s and %s must be a certificate and its unencrypted key, in PEM (%s)"
              .formatted(certificate, key, failure.getMessage()),
          failure);
    }
  }

  private static Path readable(Path file, String setting) {
    if (!Files.isReadable(file)) {
      throw new QuernException(
          ErrorCode.INVALID_DEFINITION, "tls." + setting + ": cannot read " + file);
    }
    return file.toAbsolutePath();
  }
}
