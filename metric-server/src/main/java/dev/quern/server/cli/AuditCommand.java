package dev.quern.server.cli;

import static dev.quern.server.client.JsonText.cell;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.quern.server.client.ApiClient;
import dev.quern.server.terminal.TextTable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show who asked and did what, and what was refused.")
final class AuditCommand extends ClientCommand {
  private static final int LONGEST_CELL = 80;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Only query, refusal, sign_in, admin or definition.")
  private String kind = "";

  @Option(names = "--by", paramLabel = "NAME", description = "Only this account or viewer.")
  private String by = "";

  @Option(names = "--view", paramLabel = "VIEW", description = "Only entries about this view.")
  private String view = "";

  @Option(names = "--query-id", paramLabel = "ID", description = "Only the statement with this id.")
  private String queryId = "";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this date, or time with its offset.")
  private String since = "";

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Up to this one, which is left out.")
  private String until = "";

  @Option(names = "--before", paramLabel = "ID", description = "Entries before this one.")
  private String before = "";

  @Option(
      names = "--after",
      paramLabel = "ID",
      description = "Entries after this one, oldest first.")
  private String after = "";

  @Option(names = "--limit", paramLabel = "N", description = "How many to show. Default: 50.")
  private int limit = 50;

  @Option(names = "--json", description = "Print each entry in full, as one line of JSON.")
  private boolean json;

  @Override
  public Integer call() {
    JsonNode page = server().get("/audit?" + parameters());
    if (json) {
      page.path("entries").forEach(entry -> out().println(entry));
    } else if (page.path("entries").isEmpty()) {
      say("There are no entries to show.");
    } else {
      print(page.path("entries"));
    }
    if (page.path("has_more").asBoolean() && limit > 0) {
      String last = page.path("entries").path(limit - 1).path("id").asText();
      String option = after.isEmpty() ? "--before " : "--after ";
      err().println("There are more; go on with " + option + last);
    }
    long dropped = page.path("dropped").valueStream().mapToLong(JsonNode::asLong).sum();
    if (dropped > 0) {
      err().println("The trail lacks " + dropped + " entries that could not be written.");
    }
    return ExitCode.OK;
  }

  private String parameters() {
    return Stream.of(
            entry("kind", kind),
            entry("user", by),
            entry("view", view),
            entry("query_id", queryId),
            entry("since", since),
            entry("until", until),
            entry("before", before),
            entry("after", after),
            entry("limit", Integer.toString(limit)))
        .filter(parameter -> !parameter.getValue().isEmpty())
        .map(parameter -> parameter.getKey() + "=" + ApiClient.segment(parameter.getValue()))
        .collect(joining("&"));
  }

  private void print(JsonNode entries) {
    new TextTable<>(entries)
        .number("id", cell("{id}"))
        .text("at", cell("{at}"))
        .text("who", AuditCommand::who)
        .text("from", entry -> words(entry, "protocol", "address"))
        .text("action", cell("{action}"))
        .text(
            "error", entry -> entry.path("code").asText(entry.hasNonNull("error") ? "failed" : ""))
        .text("views", AuditCommand::views)
        .text("detail", entry -> brief(entry.path("detail").asText(entry.path("error").asText(""))))
        .lines()
        .forEach(this::say);
  }

  private static String who(JsonNode entry) {
    String account = entry.path("account").asText("");
    String viewer = entry.path("viewer").asText(account);
    return viewer.equals(account) ? account : account + " for " + viewer;
  }

  private static String views(JsonNode entry) {
    var uses = entry.path("views").valueStream().map(use -> words(use, "view", "version", "route"));
    return uses.distinct().collect(joining(", "));
  }

  private static String words(JsonNode node, String... fields) {
    return Stream.of(fields)
        .filter(node::hasNonNull)
        .map(field -> node.path(field).asText())
        .collect(joining(" "));
  }

  private static String brief(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return Ascii.truncate(line, LONGEST_CELL, "...");
  }
}
