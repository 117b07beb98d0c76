package dev.quern.server.cli;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.util.Objects.requireNonNullElse;

import dev.quern.bi.superset.SupersetBundle;
import dev.quern.bi.superset.SupersetDatabase;
import dev.quern.bi.superset.SupersetDataset;
import dev.quern.model.view.Description;
import dev.quern.rewriter.view.MetricView;
import dev.quern.server.client.ApiClient;
import dev.quern.server.http.ViewResource;
import dev.quern.server.http.body.ViewBody;
import dev.quern.server.project.ProjectCheck;
import dev.quern.server.terminal.Quantities;
import dev.quern.server.terminal.TerminalText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "superset",
    description = {
      "Write a bundle that Apache Superset imports.",
      "Each view becomes a dataset, and each measure a metric. It holds no password."
    })
final class SupersetCommand extends ClientCommand {
  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "The project. Without it, a running server is asked.")
  private @Nullable Path dir;

  @Option(
      names = {"-o", "--out", "--output"},
      paramLabel = "FILE",
      description = "The ZIP file to write. Default: ${DEFAULT-VALUE}.")
  private Path file = Path.of("quern-superset.zip");

  @Option(
      names = "--pg-host",
      paramLabel = "HOST",
      description = "Where Superset reaches Quern. Default: the server's host, or 127.0.0.1.")
  private @Nullable String pgHost;

  @Option(
      names = "--pg-port",
      paramLabel = "PORT",
      converter = Port.class,
      description = "The port there. Default: the server's, or " + Port.POSTGRES + ".")
  private @Nullable Integer pgPort;

  @Option(
      names = "--pg-user",
      paramLabel = "USER",
      description = "Who Superset signs in as. It asks for the password on import.")
  private @Nullable String pgUser;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The database's name in Superset. Default: ${DEFAULT-VALUE}.")
  private String name = "Quern";

  @Override
  public Integer call() throws IOException {
    checkOptions();
    SupersetBundle bundle = dir == null ? ofServer(server()) : ofProject(dir);
    if (bundle.datasets().isEmpty()) {
      throw invalidRequest("there are no views to export");
    }
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.write(file, bundle.zip());
    bundle.omissions().stream().map(TerminalText::printable).forEach(err()::println);
    String datasets = Quantities.count(bundle.datasets().size(), "dataset");
    say(
        "Wrote %s: %s on %s. Import it on Superset's Datasets page."
            .formatted(file, datasets, bundle.database().address()));
    return ExitCode.OK;
  }

  private void checkOptions() {
    if (dir != null && wasGiven("--url")) {
      throw wrongUsage("give DIR or --url, not both");
    }
    if (pgHost != null && !pgHost.matches("[\\w.-]+|\\[?[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}]?")) {
      throw wrongUsage("--pg-host must be a host's name or address, without a port");
    }
    if (name.isBlank()) {
      throw wrongUsage("--name must not be empty");
    }
    if (Files.isDirectory(file)) {
      throw wrongUsage(file + " is a folder; --out names the ZIP file to write");
    }
  }

  private SupersetBundle ofProject(Path project) {
    List<MetricView> views = ProjectCheck.views(ProjectArgument.existing(project));
    return bundle(views.stream().map(ViewBody::of).toList(), "127.0.0.1", Port.POSTGRES);
  }

  private SupersetBundle ofServer(ApiClient server) {
    List<ViewBody> views =
        ApiClient.bind(server.get("/views"), ViewResource.ViewList.class).views();
    return bundle(
        views, server.address("").getHost(), server.get("/endpoints").path("pg_port").asInt());
  }

  private SupersetBundle bundle(List<ViewBody> views, String host, int port) {
    return new SupersetBundle(
        new SupersetDatabase(
            name, requireNonNullElse(pgHost, host), requireNonNullElse(pgPort, port), pgUser),
        views.stream().map(SupersetCommand::dataset).toList());
  }

  private static SupersetDataset dataset(ViewBody view) {
    return new SupersetDataset(
        view.name(),
        view.comment(),
        view.dimensions().stream().map(SupersetCommand::field).toList(),
        view.measures().stream().map(SupersetCommand::field).toList());
  }

  private static SupersetDataset.Field field(ViewBody.Field field) {
    return new SupersetDataset.Field(
        field.name(),
        field.type(),
        new Description(field.comment(), field.displayName(), field.synonyms(), field.format()));
  }
}
