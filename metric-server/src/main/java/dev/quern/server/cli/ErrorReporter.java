package dev.quern.server.cli;

import dev.quern.model.error.QuernException;
import dev.quern.server.terminal.TerminalText;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns every failure into a short message and an exit status. */
final class ErrorReporter implements IParameterExceptionHandler, IExecutionExceptionHandler {
  static void print(PrintWriter err, Exception failure) {
    err.print("quern: ");
    describe(failure).lines().map(TerminalText::printable).forEach(err::println);
  }

  @Override
  public int handleParseException(ParameterException failure, String[] args) {
    CommandLine command = failure.getCommandLine();
    PrintWriter err = command.getErr();
    if (args.length == 0) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    print(err, failure);
    UnmatchedArgumentException.printSuggestions(failure, err);
    err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    print(command.getErr(), failure);
    if (System.getenv("QUERN_DEBUG") != null) {
      failure.printStackTrace(command.getErr());
    }
    return ExitCode.SOFTWARE;
  }

  private static String describe(Exception failure) {
    if (failure instanceof QuernException || failure instanceof ParameterException) {

      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof AccessDeniedException denied) {
      return denied.getFile() + ": permission denied";
    }
    return failure + " (set QUERN_DEBUG=1 for the stack trace)";
  }
}
