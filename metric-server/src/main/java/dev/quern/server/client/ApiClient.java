package dev.quern.server.client;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Enums;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.Position;
import dev.quern.model.error.QuernException;
import dev.quern.server.terminal.ElapsedTimer;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends JSON requests to one server. Every failure is a {@link QuernException}. */
public final class ApiClient {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .build();

  private final String url;
  private final Supplier<@Nullable ElapsedTimer> timers;
  private final Map<String, String> headers;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();

  /** Creates a client that sends {@code headers}, and runs a timer during each request. */
  public ApiClient(URI url, Map<String, String> headers, Supplier<@Nullable ElapsedTimer> timers) {
    this.timers = timers;
    this.headers = Map.copyOf(headers);
    this.url = url.toString().replaceFirst("/+$", "");
  }

  /** Makes a name safe to use as one segment of a path. */
  public static String segment(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  /** Reads part of an answer as the record that the server wrote it from. */
  public static <T> T bind(JsonNode part, Class<T> body) {
    return JSON.convertValue(part, body);
  }

  /** Returns the full address of a path under the API's root. */
  public URI address(String path) {
    return URI.create(url + "/api/v1" + path);
  }

  public JsonNode get(String path) {
    return send(HttpRequest.newBuilder(address(path)).GET());
  }

  public JsonNode post(String path, Map<String, ?> body) {
    return send(
        HttpRequest.newBuilder(address(path))
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(JSON.valueToTree(body).toString())));
  }

  /** Sends a file's bytes as they are read. */
  public JsonNode upload(String path, InputStream bytes) {
    return send(
        HttpRequest.newBuilder(address(path)).POST(BodyPublishers.ofInputStream(() -> bytes)));
  }

  private JsonNode send(HttpRequest.Builder request) {
    try (ElapsedTimer shown = timers.get()) {
      request.header("Accept", "application/json");
      headers.forEach(request::header);
      return read(http.send(request.build(), BodyHandlers.ofString()));
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw invalidRequest(
          "no server at " + url + "; start one with `quern serve DIR`, or set --url or QUERN_URL");
    } catch (IOException e) {
      throw invalidRequest("the request to " + url + " failed: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QuernException(ErrorCode.CANCELLED, "interrupted while waiting for " + url);
    }
  }

  private JsonNode read(HttpResponse<String> response) {
    JsonNode body;
    try {
      body = JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw notQuern(response);
    }
    if (response.statusCode() == 200 && body.isObject()) {
      return body;
    }
    JsonNode error = body.path("error");
    if (!error.hasNonNull("message")) {
      throw notQuern(response);
    }
    String hint =
        response.statusCode() == 401 ? "; set --user and QUERN_PASSWORD, or QUERN_TOKEN" : "";
    var code = Enums.getIfPresent(ErrorCode.class, error.path("code").asText());
    var failure =
        new QuernException(
            code.or(ErrorCode.INVALID_REQUEST), error.path("message").asText() + hint);
    throw error.hasNonNull("line")
        ? failure.at(new Position(error.path("line").asInt(), error.path("column").asInt()))
        : failure;
  }

  private QuernException notQuern(HttpResponse<String> response) {
    return invalidRequest(
        "%s gave an unexpected answer (HTTP %s); is it a Quern server?"
            .formatted(url, response.statusCode()));
  }
}
