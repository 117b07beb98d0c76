package dev.quern.server.cli;

import dev.quern.model.error.Fault;
import dev.quern.rewriter.compile.Compilation;
import dev.quern.server.project.ProjectCheck;
import dev.quern.server.terminal.Quantities;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "validate",
    description = {
      "Check a project's settings, views and models against its tables.",
      "Prints each fault as file:line: cause. Needs no server."
    })
final class ValidateCommand extends Subcommand {
  @Mixin private ProjectArgument project = new ProjectArgument();

  @Override
  public Integer call() {
    Compilation compiled = ProjectCheck.compile(project.existing());
    compiled.warnings().forEach(each -> say(each.location() + ": warning: " + each.message()));
    List<Fault> faults = compiled.faults();
    if (faults.isEmpty()) {
      out().println("No faults.");
      return ExitCode.OK;
    }
    faults.forEach(fault -> say(fault.toString()));
    err().println(Quantities.count(faults.size(), "fault") + ".");
    return ExitCode.SOFTWARE;
  }
}
