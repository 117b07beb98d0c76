package dev.quern.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.client.ApiClient;
import dev.quern.server.client.ComparisonText;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Compare a view's materializations with their source, or the view with a table. Exits 1 on a difference.")
final class VerifyCommand extends ClientCommand {
  @Parameters(paramLabel = "VIEW", description = "The metric view.")
  private String view = "";

  @ArgGroup(exclusive = false)
  private @Nullable AgainstOptions against;

  @Override
  public Integer call() {
    if (against == null) {
      return verifyMaterializations();
    }
    JsonNode answer = server().post("/compare", against.request(view));
    ComparisonText.lines(view, answer).forEach(this::say);
    return answer.path("comparison").path("equal").asBoolean() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private int verifyMaterializations() {
    String path = "/views/" + ApiClient.segment(view) + "/verify";
    JsonNode verdicts = server().post(path, Map.of()).path("materializations");
    if (verdicts.isEmpty()) {
      out().println(view + " has no materializations to verify.");
    }
    for (JsonNode verdict : verdicts) {
      String part = verdict.path("view").asText(view);
      say(
          verdict.path("materialization").asText()
              + (part.equalsIgnoreCase(view) ? "" : " of " + part)
              + ": "
              + finding(verdict));
      for (JsonNode group : verdict.path("examples")) {
        out().println("  " + group.asText().replaceAll("\\p{Cntrl}", " "));
      }
    }
    boolean allEqual = verdicts.findValuesAsText("outcome").stream().allMatch("equal"::equals);
    return allEqual ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private String finding(JsonNode verdict) {
    return switch (verdict.path("outcome").asText()) {
      case "equal" -> "all " + verdict.path("rows").asLong() + " rows equal the source";
      case "different" ->
          verdict.path("differing").asLong()
              + " groups differ from the source; it is not served until it is rebuilt";
      case "stale" -> "not compared, since its source has changed; run quern refresh " + view;
      default -> "not built; run quern refresh " + view;
    };
  }
}
