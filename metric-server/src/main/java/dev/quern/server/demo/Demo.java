package dev.quern.server.demo;

import dev.quern.server.boot.ServeOptions;
import dev.quern.server.boot.ServerLauncher;
import dev.quern.server.terminal.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;

/** A generated TPC-H project, ready to be served and shown. */
public final class Demo implements AutoCloseable {
  private final DemoFolder folder;
  private final StepPrinter printer;

  private Demo(DemoFolder folder, StepPrinter printer) {
    this.folder = folder;
    this.printer = printer;
  }

  /** Puts the example project in {@code dir}, with data of that scale and no history. */
  public static Demo prepare(Path dir, double scale, PrintWriter out)
      throws IOException, InterruptedException {
    StepPrinter printer = new StepPrinter(out, Progress.Style.ofStandardOutput());
    DemoFolder folder = new DemoFolder(dir);
    try {
      String scaleText = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
      printer.heading("TPC-H at scale " + scaleText + " in " + dir);
      folder.reset().forEach(kept -> printer.say("Your edited file is kept as " + kept + "."));
      if (folder.holds(scale)) {
        printer.say("The data is there from an earlier run.");
      } else {
        TpchGenerator generator = new TpchGenerator(scale);
        folder.discardData();
        try (Progress progress = printer.progress("Generating", generator.steps())) {
          generator.write(folder.tables(), folder.lateFile(), progress);
        }
        folder.recordData(scale);
      }
      return new Demo(folder, printer);
    } catch (IOException | InterruptedException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** Serves the project, walks through it, and goes on serving until the process is stopped. */
  public void serve(ServeOptions options) {
    // The server's routine log lines would interrupt the demo's output.
    System.getProperties().putIfAbsent("quarkus.log.console.level", "WARN");
    URI url = URI.create("http://" + options.host() + ":" + options.httpPort());
    ServerLauncher.serve(
        options, () -> new Walkthrough(url, options.pgPort(), folder, printer).run());
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
