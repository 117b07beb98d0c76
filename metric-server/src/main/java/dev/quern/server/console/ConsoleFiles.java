package dev.quern.server.console;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves the console's page, scripts and styles. They are the same for everyone and hold no data.
 */
@Singleton
public final class ConsoleFiles {
  public static final String PAGE = "/";

  private static final Pattern ASSET = Pattern.compile("/console(?:/[a-z-]+)+\\.(?:js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=UTF-8",
          "js", "text/javascript; charset=UTF-8",
          "css", "text/css; charset=UTF-8",
          "svg", "image/svg+xml");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private record Content(Buffer bytes, String type, String tag) {}

  private final Map<String, Content> loaded = new ConcurrentHashMap<>();

  /**
   * Returns whether the path can only name a script, style or icon, which the sign-in form needs
   * too.
   */
  public static boolean isAsset(String path) {
    return ASSET.matcher(path).matches();
  }

  void install(@Observes Router router) {
    for (String path : List.of(PAGE, "/console/*")) {
      Route route = router.route(path).method(HttpMethod.GET).method(HttpMethod.HEAD);
      route.blockingHandler(this::serve, false);
    }
  }

  private void serve(RoutingContext request) {
    Content content = find(request.normalizedPath());
    if (content == null) {
      request.next();
      return;
    }
    HttpServerResponse response =
        request
            .response()
            .putHeader("Content-Type", content.type())
            .putHeader("Content-Security-Policy", POLICY)
            .putHeader("Referrer-Policy", "no-referrer")
            .putHeader("Cache-Control", "no-cache")
            .putHeader("ETag", content.tag());
    if (response.getStatusCode() == 200
        && content.tag().equals(request.request().getHeader("If-None-Match"))) {
      response.setStatusCode(304).end();
    } else {
      response.end(content.bytes());
    }
  }

  private @Nullable Content find(String path) {
    if (path.equals(PAGE)) {
      return loaded.computeIfAbsent("/console/index.html", ConsoleFiles::read);
    }
    return isAsset(path) ? loaded.computeIfAbsent(path, ConsoleFiles::read) : null;
  }

  private static @Nullable Content read(String path) {
    try (InputStream file = ConsoleFiles.class.getResourceAsStream(path)) {
      if (file == null) {
        return null;
      }
      byte[] bytes = file.readAllBytes();

      return new Content(
          Buffer.buffer(bytes),
          requireNonNull(TYPES.get(path.substring(path.lastIndexOf('.') + 1))),
          "\"%x-%x\"".formatted(bytes.length, Hashing.crc32().hashBytes(bytes).padToLong()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
