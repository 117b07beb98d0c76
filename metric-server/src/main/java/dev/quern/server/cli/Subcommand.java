package dev.quern.server.cli;

import static java.util.Objects.requireNonNull;

import dev.quern.server.terminal.TerminalText;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The base of every subcommand. Calling it returns the exit status. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  /** Returns the stream for results. */
  final PrintWriter out() {
    return commandLine().getOut();
  }

  /** Returns the stream for remarks and errors, which must stay out of a pipe. */
  final PrintWriter err() {
    return commandLine().getErr();
  }

  /** Prints a line of results, escaping any control characters in names and data. */
  final void say(String line) {
    out().println(TerminalText.printable(line));
  }

  final boolean wasGiven(String option) {
    return commandLine().getParseResult().hasMatchedOption(option);
  }

  final ParameterException wrongUsage(String message) {
    return new ParameterException(commandLine(), message);
  }

  final CommandLine commandLine() {
    return requireNonNull(spec).commandLine();
  }
}
