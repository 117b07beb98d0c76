package dev.quern.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URL;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/**
 * The entry point, with the subcommands and their shared rules. Only some of them start Quarkus.
 */
@QuarkusMain
@Command(
    name = "quern",
    description = "A metric server that makes itself fast.",
    mixinStandardHelpOptions = true,
    versionProvider = QuernCommand.VersionProvider.class,
    scope = ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false,
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:Done", "1:Failed, or found faults", "2:Wrong usage"})
public final class QuernCommand {
  private static final String FIRST_STEPS =
      """

      First steps:
        quern demo                       See it work on generated data
        quern init shop --table orders   Draft a view of shop/data/orders.csv
        quern serve shop                 Serve it; then, in another terminal:
        quern query "SELECT MEASURE(row_count) FROM orders"
      """;

  private QuernCommand() {}

  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(run(System.in, out, err, args));
  }

  /** Runs one command and returns its exit status. */
  static int run(InputStream in, PrintWriter out, PrintWriter err, String... args) {
    ErrorReporter errors = new ErrorReporter();
    CommandLine commandLine =
        new CommandLine(new QuernCommand())
            .addSubcommand(new DemoCommand())
            .addSubcommand(new ServeCommand())
            .addSubcommand(new InitCommand())
            .addSubcommand(new ValidateCommand())
            .addSubcommand(new HashPasswordCommand(in))
            .addSubcommand(new WatchSqlCommand())
            .addSubcommand(
                new CommandLine(new ExportCommand()).addSubcommand(new SupersetCommand()))
            // SQL may begin with a comment, which looks like an option.
            .addSubcommand(
                new CommandLine(new QueryCommand(in)).setUnmatchedOptionsArePositionalParams(true))
            .addSubcommand(new RefreshCommand())
            .addSubcommand(new VerifyCommand())
            .addSubcommand(new PlanCommand())
            .addSubcommand(new StatusCommand())
            .addSubcommand(new AdviseCommand())
            .addSubcommand(new DecisionsCommand())
            .addSubcommand(new AuditCommand())
            .addSubcommand(new RollupCommand())
            .addSubcommand(new PauseCommand())
            .addSubcommand(new ResumeCommand())
            .addSubcommand(new CompletionCommand())
            .addSubcommand(new CommandLine.HelpCommand())
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(errors)
            .setExecutionExceptionHandler(errors);
    // The footer is set here, since every subcommand would inherit it from the annotation.
    commandLine.getCommandSpec().usageMessage().footer(FIRST_STEPS);
    int status = commandLine.execute(args);
    out.flush();
    err.flush();
    return status;
  }

  @Command(
      name = "export",
      description = "Write the views in a BI tool's own format.",
      synopsisSubcommandLabel = "TOOL",
      commandListHeading = "%nTools:%n")
  static final class ExportCommand {}

  /** The version that the build wrote into the jar. */
  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      URL file = Resources.getResource(VersionProvider.class, "version.txt");
      return new String[] {"quern " + Resources.toString(file, UTF_8).strip()};
    }
  }
}
