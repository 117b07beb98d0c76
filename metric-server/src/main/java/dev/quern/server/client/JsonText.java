package dev.quern.server.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Formats the fields of the API's answers. */
public final class JsonText {
  private static final Pattern FIELD = Pattern.compile("\\{(\\w+)(?::(\\w+))?}");

  private JsonText() {}

  /**
   * Replaces each {@code {field}} of a template with that field's text. After a colon comes another
   * way to write it: {@code {rows:count}}, {@code bytes}, {@code time} or {@code list}.
   */
  public static String fill(String template, JsonNode node) {
    return FIELD
        .matcher(template)
        .replaceAll(
            field -> Matcher.quoteReplacement(write(node.path(field.group(1)), field.group(2))));
  }

  /** Returns a function that fills the template from each row of a table. */
  public static Function<JsonNode, String> cell(String template) {
    return row -> fill(template, row);
  }

  private static String write(JsonNode value, @Nullable String style) {
    if (style == null) {
      return value.asText("");
    }
    return switch (style) {
      case "count" -> Quantities.count(value.asLong());
      case "bytes" -> Quantities.bytes(value.asLong());
      case "time" -> Quantities.time(Duration.ofNanos(Math.round(value.asDouble() * 1e6)));
      case "list" -> value.valueStream().map(JsonNode::asText).collect(joining(", "));
      default -> throw new IllegalArgumentException("no such style: " + style);
    };
  }
}
