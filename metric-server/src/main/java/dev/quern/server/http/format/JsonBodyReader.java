package dev.quern.server.http.format;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.quern.model.error.ErrorCode;
import dev.quern.model.error.LimitText;
import dev.quern.model.error.QuernException;
import dev.quern.model.error.Suggestions;
import dev.quern.server.config.ProjectConfig;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/** Reads request bodies as JSON, refusing a misspelt field rather than ignoring it. */
@Provider
@Consumes(MediaType.APPLICATION_JSON)
public final class JsonBodyReader implements MessageBodyReader<JsonBody> {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final int maxBytes;

  JsonBodyReader(ProjectConfig config) {
    this.maxBytes = config.limits().http().bodyBytes();
  }

  /** {@code curl -d} calls its JSON a form, and an empty body has no type at all. */
  static final class AlwaysJson {
    @ServerRequestFilter(preMatching = true)
    public void relabel(ContainerRequestContext request) {
      request.getHeaders().putSingle(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
    }
  }

  @Override
  public boolean isReadable(Class<?> type, Type generic, Annotation[] marks, MediaType media) {
    return JsonBody.class.isAssignableFrom(type);
  }

  @Override
  public JsonBody readFrom(
      Class<JsonBody> type,
      Type generic,
      Annotation[] marks,
      MediaType media,
      MultivaluedMap<String, String> headers,
      InputStream body)
      throws IOException {
    JsonNode tree = parse(bytes(body));
    try {
      return JSON.treeToValue(tree, type);
    } catch (UnrecognizedPropertyException e) {
      List<String> known = e.getKnownPropertyIds().stream().map(String::valueOf).sorted().toList();
      String hint = Suggestions.didYouMean(e.getPropertyName(), known);
      throw invalidRequest(
          "unknown field '" + path(e) + "'" + (hint.isEmpty() ? "; expected " + known : hint));
    } catch (MismatchedInputException e) {
      throw invalidRequest("'" + path(e) + "' must be " + describe(e.getTargetType()));
    } catch (JsonMappingException e) {
      throw invalidRequest("'" + path(e) + "' has a value that cannot be used");
    }
  }

  private byte[] bytes(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(maxBytes);
    // The rest is read too, since many clients look for an answer only once they have sent it all.
    if (body.transferTo(OutputStream.nullOutputStream()) > 0) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED,
          "the body is larger than " + LimitText.size(maxBytes) + LimitText.key("http_body_size"));
    }
    return bytes;
  }

  private static JsonNode parse(byte[] body) throws IOException {
    JsonNode tree;
    try {
      tree = JSON.readTree(body);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw invalidRequest(
          "the body is not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              + withoutAdviceForProgrammers(e.getOriginalMessage()));
    } catch (CharConversionException | NumberFormatException e) {
      throw invalidRequest("the body is not valid JSON: " + e.getMessage());
    }
    if (tree.isMissingNode()) {
      return JSON.createObjectNode();
    }
    if (!tree.isObject()) {
      throw invalidRequest("the body must be a JSON object");
    }
    // The engine would read half a character as '?', and so match the wrong rows.
    if (!UTF_8.newEncoder().canEncode(tree.toString())) {
      throw invalidRequest("the body holds half of a surrogate pair");
    }
    return tree;
  }

  private static String withoutAdviceForProgrammers(String message) {
    return message.replaceFirst("(?s)( \\(start marker| \\(for |: enable `| \\(bound as).*", "");
  }

  private static String path(JsonMappingException failure) {
    StringBuilder path = new StringBuilder();
    for (JsonMappingException.Reference step : failure.getPath()) {
      if (step.getFieldName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getFieldName());
      }
    }
    return path.toString();
  }

  private static String describe(@Nullable Class<?> type) {
    if (type == null || type.isRecord()) {
      return "an object";
    }
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
    }
    if (Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    return type == String.class ? "text" : "a whole number";
  }
}
