package dev.quern.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.quern.server.client.ApiClient;
import dev.quern.server.client.ListText;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "refresh", description = "Bring a view's materializations up to date now.")
final class RefreshCommand extends ClientCommand {
  private enum Mode {
    AUTO,
    INCREMENTAL,
    FULL
  }

  @Parameters(
      paramLabel = "VIEW",
      description = "The metric view. One with several parts refreshes them all.")
  private String view = "";

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "auto (default), incremental wherever that is correct, or full.")
  private Mode mode = Mode.AUTO;

  @Override
  public Integer call() {
    String path = "/views/" + ApiClient.segment(view) + "/refresh";
    JsonNode runs =
        server().post(path, Map.of("mode", mode.name().toLowerCase(Locale.ROOT))).path("runs");
    if (runs.isEmpty()) {
      out().println(view + " has no materializations to refresh.");
    } else {
      ListText.refreshes(runs).forEach(this::say);
    }
    return ExitCode.OK;
  }
}
