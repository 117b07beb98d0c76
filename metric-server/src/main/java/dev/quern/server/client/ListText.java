package dev.quern.server.client;

import static dev.quern.server.terminal.TextTable.number;
import static dev.quern.server.terminal.TextTable.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TextTable;

/** Formats the API's lists. */
public final class ListText {
  private ListText() {}

  /** Joins a list of names with commas. */
  public static String names(JsonNode names) {
    return names.valueStream().map(JsonNode::asText).collect(joining(", "));
  }

  public static TextTable materializations(JsonNode materializations) {
    TextTable table =
        new TextTable(
            text("materialization"),
            text("view"),
            text("origin"),
            text("state"),
            number("rows"),
            number("size"),
            number("hits"),
            text("as of"));
    for (JsonNode stored : materializations) {
      table.add(
          stored.path("name").asText(),
          stored.path("view").asText(),
          stored.path("origin").asText() + (stored.path("pinned").asBoolean() ? ", pinned" : ""),
          stored.path("state").asText(),
          Quantities.count(stored.path("rows").asLong()),
          Quantities.bytes(stored.path("bytes").asLong()),
          Quantities.count(stored.path("hits").asLong()),
          stored.path("as_of").asText(""));
    }
    return table;
  }

  public static TextTable refreshes(JsonNode runs) {
    TextTable table =
        new TextTable(
            text("materialization"),
            text("strategy"),
            number("rows read"),
            number("time"),
            text("reason"));
    for (JsonNode run : runs) {
      table.add(
          run.path("materialization").asText(),
          run.path("strategy").asText(),
          Quantities.count(run.path("source_rows_read").asLong()),
          Quantities.count(run.path("duration_ms").asLong()) + " ms",
          run.path("reason").asText());
    }
    return table;
  }
}
