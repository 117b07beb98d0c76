package dev.quern.server.boot;

import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.QuernException;
import dev.quern.server.config.TlsConfig;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;

/** Loads the server's certificate and key. */
final class Certificates {
  private Certificates() {}

  static SSLContext load(TlsConfig tls, Path project, Vertx vertx) {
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
