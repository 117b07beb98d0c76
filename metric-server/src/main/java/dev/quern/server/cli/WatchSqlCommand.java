package dev.quern.server.cli;

import dev.quern.warehouse.Connectors;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch-sql",
    description = {
      "Print the SQL that captures changes to PostgreSQL tables.",
      "Run it as their owner. Needs no server."
    })
final class WatchSqlCommand extends Subcommand {
  @Parameters(
      paramLabel = "TABLE",
      arity = "1..*",
      description = "A table as PostgreSQL's SQL names it, such as shop.orders.")
  private List<String> tables = List.of();

  @Option(names = "--versions-only", description = "Note that a table changed, but not its rows.")
  private boolean versionsOnly;

  @Override
  public Integer call() {
    if (tables.stream().anyMatch(String::isBlank)) {
      throw wrongUsage("A table's name is empty.");
    }
    Connectors.all().stream()
        .flatMap(connector -> connector.captureScript(tables, versionsOnly).stream())
        .findFirst()
        .ifPresent(out()::println);
    return ExitCode.OK;
  }
}
