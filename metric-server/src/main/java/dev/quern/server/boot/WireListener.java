package dev.quern.server.boot;

import dev.quern.bi.wire.PgServer;
import dev.quern.bi.wire.WireOptions;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.auth.TokenVerifier;
import dev.quern.server.config.ProjectConfig;
import dev.quern.server.config.TlsConfig;
import dev.quern.server.wire.DisconnectAuditor;
import dev.quern.server.wire.ViewBackend;
import dev.quern.server.wire.WireSignIn;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Starts the PostgreSQL protocol for an open project. */
final class WireListener {
  private WireListener() {}

  static PgServer start(
      ServeOptions options, OpenProject project, TokenVerifier tokens, Vertx vertx) {
    ProjectConfig config = project.config();
    WireOptions wire =
        new WireOptions(
            new InetSocketAddress(options.host(), options.pgPort()), null, config.limits().wire());
    TlsConfig tls = config.tls();
    try {
      return PgServer.start(
          tls == null ? wire : wire.withTls(Certificates.load(tls, options.dir(), vertx)),
          new ViewBackend(
              project.queries(),
              config.timezone(),
              config.auth() == null
                  ? ViewBackend::trust
                  : new WireSignIn(
                      project.passwords(), tokens, project.authorizer(), project.audit()),
              new DisconnectAuditor(project.audit())),
          project.systemCatalog());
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
}
