package dev.quern.server.cli;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.model.error.Fault;
import dev.quern.model.yaml.ModelSettingsReader;
import dev.quern.server.client.ImpactText;
import dev.quern.server.config.ProjectFiles;
import dev.quern.server.config.ProjectLoader;
import dev.quern.server.config.SourceVariables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Compare edited views with those of a running server. Changes nothing.",
    exitCodeList = {
      "0:Safe to apply",
      "1:Failed, or found faults",
      "2:Wrong usage",
      "3:Recent queries would fail"
    })
final class PlanCommand extends ClientCommand {
  private static final int BREAKS_QUERIES = 3;

  private enum Style {
    TEXT,
    MARKDOWN,
    JSON
  }

  @Mixin private ProjectArgument project = new ProjectArgument();

  @Option(names = "--format", paramLabel = "text|markdown|json", description = "Default: text.")
  private Style style = Style.TEXT;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How far back queries count as recent. Default: 30.")
  private @Nullable Integer days;

  @Override
  public Integer call() {
    JsonNode impact = server().post("/plan", edits(project.existing()));
    switch (style) {
      case TEXT -> new ImpactText(impact).plain().forEach(this::say);
      case MARKDOWN -> new ImpactText(impact).markdown().forEach(this::say);
      case JSON -> out().println(impact);
    }
    if (!impact.path("faults").isEmpty()) {
      return ExitCode.SOFTWARE;
    }
    return impact.path("broken").isEmpty() ? ExitCode.OK : BREAKS_QUERIES;
  }

  /**
   * Builds the request. Of the settings, which hold secrets, it has only the models' and the time
   * zone.
   */
  private Map<String, ?> edits(Path dir) {
    var loader = new ProjectLoader(dir, System.getenv());
    ProjectFiles files = loader.load();
    List<Fault> unreadable = new ArrayList<>();
    Map<String, @Nullable Object> body = new HashMap<>();
    Map<String, String> texts = loader.viewTexts(files.config(), unreadable);
    Map<String, String> variables =
        SourceVariables.readBy(texts.values(), System.getenv(), files.config().limits().yaml());
    body.put("files", texts);
    if (!variables.isEmpty()) {
      body.put("variables", variables);
    }
    body.put("days", days);
    if (!unreadable.isEmpty()) {
      throw invalidRequest(unreadable.stream().map(Fault::toString).collect(joining("\n")));
    }
    if (loader.settings().isEmpty()) {
      err()
          .println(
              "quern.yaml has faults or needs variables that are not set, so the server's timezone is assumed, and so are its settings for models.");
      return body;
    }
    texts.put(ProjectLoader.CONFIG, ModelSettingsReader.write(files.config().models()));
    if (Files.exists(dir.resolve("quern.yaml"))) {
      body.put("timezone", files.config().timezone().getId());
    }
    return body;
  }
}
