package dev.quern.server.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Formats the advisor's decisions as lines of text. */
public final class AdviceText {
  private AdviceText() {}

  /** Describes a rollup under a heading that starts with {@code action}. */
  public static List<String> describe(String action, JsonNode advice) {
    String rows = Quantities.count(advice.path("rows").asLong(), "row");
    String size = Quantities.bytes(advice.path("bytes").asLong());
    List<String> lines = new ArrayList<>();
    lines.add(action + " " + advice.path("name").asText() + " (" + rows + ", " + size + ")");
    lines.add("  view:       " + advice.path("view").asText());
    lines.add("  dimensions: " + ListText.names(advice.path("dimensions")));
    lines.add("  measures:   " + ListText.names(advice.path("measures")));
    lines.add("  reason:     " + advice.path("reason").asText());
    if (advice.hasNonNull("forecast")) {
      lines.add("  expected:   " + forecast(advice.path("forecast")));
    }
    if (advice.hasNonNull("actual")) {
      lines.add("  actual:     " + actual(advice.path("actual")));
    }
    return lines;
  }

  /** Returns a recommendation's YAML without indentation, so that it can be pasted as it is. */
  public static List<String> yaml(JsonNode advice) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# Add to view %s. Where it has one of these lists, add the entries at its end."
            .formatted(advice.path("view").asText()));
    advice.path("yaml").asText().lines().forEach(lines::add);
    return lines;
  }

  private static String forecast(JsonNode forecast) {
    return "serves %s of %s; saves %s a day; takes %s a day to refresh and %s to build"
        .formatted(
            queries(forecast.path("queries_served")),
            Quantities.count(forecast.path("shapes_served").asLong(), "shape"),
            time(forecast.path("saving_ms_per_day")),
            time(forecast.path("refresh_ms_per_day")),
            time(forecast.path("build_ms")));
  }

  private static String actual(JsonNode actual) {
    return "served %s; saved %s, or %s after upkeep"
        .formatted(
            queries(actual.path("queries")),
            time(actual.path("saving_ms")),
            time(actual.path("net_saving_ms")));
  }

  private static String queries(JsonNode count) {
    return Quantities.count(count.asLong()) + (count.asLong() == 1 ? " query" : " queries");
  }

  static String time(JsonNode millis) {
    return Quantities.time(Duration.ofNanos(Math.round(millis.asDouble() * 1e6)));
  }
}
