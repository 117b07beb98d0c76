package dev.quern.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.auth.ScramVerifier;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
    name = "hash-password",
    description =
        "Read a password from the terminal or standard input, and print its hash for auth.users.")
final class HashPasswordCommand extends Subcommand {
  private static final int MIN_ITERATIONS = 4096;
  private static final int MAX_ITERATIONS = 5_000_000;

  @Option(
      names = "--iterations",
      paramLabel = "N",
      description =
          "Rounds of hashing, which a PostgreSQL client repeats for each connection. Default: ${DEFAULT-VALUE}.")
  private int iterations = 50_000;

  /** Stray arguments are collected so that the error does not echo a password. */
  @Unmatched private List<String> arguments = new ArrayList<>();

  private final InputStream in;

  HashPasswordCommand(InputStream in) {
    this.in = in;
  }

  @Override
  public Integer call() throws IOException {
    if (!arguments.isEmpty()) {
      throw wrongUsage("type the password or pipe it in; other users could read an argument");
    }
    if (iterations < MIN_ITERATIONS || iterations > MAX_ITERATIONS) {
      throw wrongUsage("--iterations must be from " + MIN_ITERATIONS + " to " + MAX_ITERATIONS);
    }
    String password = read();
    if (password == null || password.isEmpty()) {
      throw wrongUsage("the password is empty");
    }
    say(ScramVerifier.of(password, iterations).text());
    return ExitCode.OK;
  }

  @SuppressWarnings("SystemConsoleNull") // it is null without a terminal up to JDK 21
  private @Nullable String read() throws IOException {
    Console terminal = in == System.in ? System.console() : null;
    if (terminal == null) {
      return new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    }
    char[] typed = terminal.readPassword("Password: ");
    return typed == null ? null : new String(typed);
  }
}
