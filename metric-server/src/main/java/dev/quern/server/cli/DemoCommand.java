package dev.quern.server.cli;

import dev.quern.server.boot.ServeOptions;
import dev.quern.server.demo.Demo;
import dev.quern.server.metrics.StatementLog.Scope;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Watch Quern speed up a dashboard on generated TPC-H data.",
      "Replays the dashboard before and after the advisor acts, adds a file to show a delta"
          + " refresh, and keeps serving."
    })
final class DemoCommand extends Subcommand {
  private static final String HOST = "127.0.0.1";
  private static final double MIN_SCALE = 0.01;
  private static final int MAX_SCALE = 100;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description =
          "TPC-H scale factor, from "
              + MIN_SCALE
              + " to "
              + MAX_SCALE
              + ". Default: 1, which is 6 million order lines.")
  private double scale = 1;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "A new or empty folder, or an earlier demo's. Default: ${DEFAULT-VALUE}.")
  private Path dir = Path.of("quern-demo");

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      converter = Port.class,
      description = "Port of the HTTP API. Default: " + Port.HTTP + ", or a free one.")
  private @Nullable Integer httpPort;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(scale >= MIN_SCALE && scale <= MAX_SCALE)) {
      throw wrongUsage("--scale must be from " + MIN_SCALE + " to " + MAX_SCALE);
    }
    try (Demo demo = Demo.prepare(dir, scale, out())) {
      int port = httpPort != null ? httpPort : Port.orAnyFree(Port.HTTP);
      int pgPort = Port.orAnyFree(Port.POSTGRES);
      demo.serve(
          new ServeOptions(dir.toAbsolutePath(), HOST, port, pgPort, false, false, Scope.NONE));
    }
    return ExitCode.OK;
  }
}
