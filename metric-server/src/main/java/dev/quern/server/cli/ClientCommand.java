package dev.quern.server.cli;

import dev.quern.server.client.ApiClient;
import dev.quern.server.terminal.ElapsedTimer;
import dev.quern.server.terminal.Progress;
import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a running server. */
abstract class ClientCommand extends Subcommand {
  private static final String DEFAULT_URL = "http://127.0.0.1:8080";

  @Option(
      names = "--url",
      paramLabel = "URL",
      defaultValue = "${env:QUERN_URL}",
      description = "The server. Default: QUERN_URL, or else " + DEFAULT_URL + ".")
  private String url = "";

  @Mixin private SignInOptions signIn = new SignInOptions();

  final ApiClient server() {
    String given = url == null || url.isBlank() ? DEFAULT_URL : url.strip();
    if (given.contains("@")) {
      throw wrongUsage(
          "the address must not hold a user or password; use --user and QUERN_PASSWORD");
    }
    try {
      URI address =
          new URI(given.contains("://") ? given : "http://" + given).parseServerAuthority();
      if (address.getScheme() != null
          && address.getScheme().matches("(?i)https?")
          && address.getHost() != null
          && address.getPort() <= Port.HIGHEST
          && address.getQuery() == null
          && address.getFragment() == null) {
        return new ApiClient(address, signIn.headers(), this::elapsedTimer);
      }
    } catch (URISyntaxException malformed) {
      // It is refused below.
    }
    throw wrongUsage("'" + given + "' is not a server's address, such as " + DEFAULT_URL);
  }

  private ElapsedTimer elapsedTimer() {
    String label = "quern " + commandLine().getCommandName() + ": the server is working";
    return new ElapsedTimer(err(), Progress.Style.ofStandardOutput(), label);
  }
}
