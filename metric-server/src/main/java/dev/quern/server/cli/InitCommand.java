package dev.quern.server.cli;

import static java.util.Objects.requireNonNullElse;

import dev.quern.migration.conversion.Conversion;
import dev.quern.migration.conversion.DraftFiles;
import dev.quern.migration.conversion.DraftedView;
import dev.quern.migration.conversion.TableDraft;
import dev.quern.model.table.TableName;
import dev.quern.rewriter.syntax.DefinitionNames;
import dev.quern.server.migration.ProjectDrafts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    description = {
      "Draft metric views from a table's columns, or from aggregate queries.",
      "Writes views/VIEW.yaml, and never replaces a file. Needs no server."
    })
final class InitCommand extends Subcommand {
  @Mixin private ProjectArgument project = new ProjectArgument();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "The table, such as orders or tpch.orders.")
  private String table = "";

  @Option(
      names = "--name",
      paramLabel = "VIEW",
      description = "The view's name; by default the table's.")
  private @Nullable String name;

  @Option(
      names = "--from-sql",
      arity = "1..*",
      paramLabel = "FILES",
      description = "Files or folders with the queries that build aggregate tables.")
  private List<Path> scripts = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (wasGiven("--table") != scripts.isEmpty()) {
      throw wrongUsage("Give either --table or --from-sql");
    }
    return scripts.isEmpty() ? fromTable() : fromSql();
  }

  private int fromSql() throws IOException {
    if (name != null) {
      throw wrongUsage("--name goes with --table; rename a view by renaming its file");
    }
    var files = new DraftFiles(project.existing());
    Conversion.Result result = new ProjectDrafts(files.dir()).convert(scripts);
    int converted = 0;
    for (DraftedView view : result.views()) {
      for (DraftedView.Replacement replacement : view.replacements()) {
        Object replaced = requireNonNullElse(replacement.table(), replacement.rollup());
        say(
            "-- "
                + replaced
                + " ("
                + replacement.origin()
                + ") becomes "
                + files.fileOf(replacement));
        replacement.notes().forEach(note -> say("-- " + note));
        (replacement.sql() + ";").lines().forEach(this::say);
        say("");
        converted++;
      }
    }
    result.views().forEach(view -> say("Wrote " + files.fileOf(view)));
    result
        .refused()
        .forEach(fault -> say(fault.location() + ": not converted. " + fault.message()));
    say("Converted " + converted + " of " + (converted + result.refused().size()) + " queries");
    return converted > 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private int fromTable() throws IOException {
    // Backticks are optional, since they are awkward to type in a shell.
    TableName source =
        DefinitionNames.table(table).orElseGet(() -> TableName.of(table.strip().split("\\.", -1)));
    if (source.parts().contains("")) {
      throw wrongUsage("--table must name a table, such as orders or tpch.orders");
    }
    String view = name == null ? TableDraft.viewName(source) : name;
    if (!view.matches("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ -]{0,79}(?<! )")) {
      throw wrongUsage("--name must be up to 80 letters, digits, spaces, '_' and '-'");
    }
    say("Wrote " + new ProjectDrafts(project.existing()).fromTable(view, source));
    return ExitCode.OK;
  }
}
