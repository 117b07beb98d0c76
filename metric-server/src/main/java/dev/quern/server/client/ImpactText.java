package dev.quern.server.client;

import static dev.quern.server.client.JsonText.fill;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.terminal.Quantities;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Formats the answer of {@code /plan} for a terminal, or for a comment on a pull request. */
public final class ImpactText {
  private static final int USERS_NAMED = 5;
  private static final int EXAMPLE_LENGTH = 200;

  private final Map<String, List<String>> sections = new LinkedHashMap<>();
  private final List<String> closing = new ArrayList<>();

  public ImpactText(JsonNode impact) {
    add("Faults", impact.path("faults"), JsonNode::asText);
    add("Queries that would fail", impact.path("broken"), ImpactText::breakage);
    add("Changes", impact.path("changes"), ImpactText::change);
    add("Materializations", impact.path("materializations"), ImpactText::rebuild);
    if (sections.isEmpty()) {
      closing.add("No changes.");
    }
    if (!impact.path("changes").isEmpty()) {
      long unchecked = impact.path("queries_unchecked").asLong();
      String checked = Quantities.count(impact.path("queries_checked").asLong() - unchecked);
      String rest =
          unchecked == 0 ? "" : "; {queries_unchecked:count} more could not be planned again";
      closing.add("Recent queries checked: " + checked + fill(rest, impact) + ".");
    }
    impact.path("notices").forEach(notice -> closing.add(notice.asText()));
  }

  public List<String> plain() {
    return lines("%s:", "  ", UnaryOperator.identity());
  }

  /** Returns Markdown, escaped so that names and SQL cannot make markup, links or mentions. */
  public List<String> markdown() {
    return lines(
        "### %s",
        "- ",
        text ->
            text.replaceAll("[\\\\`*_\\[\\]<>&|~$#!]", "\\\\$0")
                .replaceAll("@|(?<=:)(?=//)|(?<=www)(?=\\.)", "$0&#8203;"));
  }

  private List<String> lines(String heading, String bullet, UnaryOperator<String> escape) {
    List<String> lines = new ArrayList<>();
    sections.forEach(
        (title, items) -> {
          lines.add(heading.formatted(title));
          items.forEach(item -> lines.add(bullet + escape.apply(item.replaceAll("\\s+", " "))));
          lines.add("");
        });
    closing.forEach(line -> lines.add(escape.apply(line)));
    return lines;
  }

  private void add(String title, JsonNode items, Function<JsonNode, String> describe) {
    if (!items.isEmpty()) {
      sections.put(title, items.valueStream().map(describe).toList());
    }
  }

  private static String breakage(JsonNode broken) {
    String sql = broken.path("example").asText().replaceAll("\\s+", " ");
    String example = sql.length() > EXAMPLE_LENGTH ? sql.substring(0, EXAMPLE_LENGTH) + "..." : sql;
    return broken.path("error").asText() + use(broken.path("use")) + ", as in: " + example;
  }

  private static String change(JsonNode change) {
    String what = change.hasNonNull("column") ? "{view}.{column}" : "{view}";
    return fill("{kind}: " + what + ": {detail}", change) + use(change.path("use"));
  }

  private static String rebuild(JsonNode each) {
    String estimate =
        each.hasNonNull("estimate_ms")
            ? "about {estimate_ms:time}"
            : "no earlier build to estimate from";
    String cost = each.path("action").asText().equals("drop") ? "frees {bytes:bytes}" : estimate;
    return fill("{action}: {materialization} of {view} ({origin}), " + cost, each);
  }

  private static String use(JsonNode use) {
    long queries = use.path("queries").asLong();
    int others = use.path("users").size() - USERS_NAMED;
    String users =
        use.path("users")
            .propertyStream()
            .limit(USERS_NAMED)
            .map(user -> user.getKey() + " " + user.getValue().asLong())
            .collect(joining(", "));
    String more = others > 0 ? ", and " + others + " more" : "";
    String recent =
        Quantities.count(queries) + (queries == 1 ? " recent query" : " recent queries");
    return queries == 0 ? "" : " (" + recent + ": " + users + more + ")";
  }
}
