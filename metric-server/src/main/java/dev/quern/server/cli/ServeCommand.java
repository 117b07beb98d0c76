package dev.quern.server.cli;

import dev.quern.server.boot.ServeOptions;
import dev.quern.server.boot.ServerLauncher;
import dev.quern.server.metrics.StatementLog.Scope;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve a project folder until stopped.")
final class ServeCommand extends Subcommand {
  private enum LogFormat {
    TEXT,
    JSON
  }

  @Mixin private ProjectArgument project = new ProjectArgument();

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      converter = Port.class,
      description = "Port of the HTTP API. Default: ${DEFAULT-VALUE}.")
  private int httpPort = Port.HTTP;

  @Option(
      names = "--pg-port",
      paramLabel = "PORT",
      converter = Port.class,
      description =
          "Port of the PostgreSQL protocol. Default: " + Port.POSTGRES + ", or a free one.")
  private @Nullable Integer pgPort;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "Address to listen on. Default: ${DEFAULT-VALUE}.")
  private String host = "127.0.0.1";

  @Option(
      names = "--allow-anonymous",
      description =
          "Serve a project without auth beyond this machine. Whoever connects is an admin.")
  private boolean allowsAnonymous;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text or json. Default: text.")
  private LogFormat logFormat = LogFormat.TEXT;

  @Option(
      names = "--log-queries",
      paramLabel = "WHICH",
      description = "Log all, failed or none. Default: all with json, else none.")
  private @Nullable Scope logQueries;

  @Override
  public Integer call() throws IOException {
    int wirePort = pgPort != null ? pgPort : Port.orAnyFree(Port.POSTGRES);
    boolean json = logFormat == LogFormat.JSON;
    var logged = Objects.requireNonNullElse(logQueries, json ? Scope.ALL : Scope.NONE);
    var options =
        new ServeOptions(
            project.existing(), host, httpPort, wirePort, allowsAnonymous, json, logged);
    ServerLauncher.serve(options, () -> {});
    return ExitCode.OK;
  }
}
