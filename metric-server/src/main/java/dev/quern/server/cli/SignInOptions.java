package dev.quern.server.cli;

import static dev.quern.model.error.QuernException.invalidRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.server.client.ApiClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which a command signs in to the server. */
final class SignInOptions {
  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Who to sign in as. Default: QUERN_USER.")
  private @Nullable String user;

  @Option(
      names = "--password",
      paramLabel = "TEXT",
      description = "Default: QUERN_PASSWORD, which other users cannot read.")
  private @Nullable String password;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description = "A bearer token in place of a user. Default: QUERN_TOKEN.")
  private @Nullable String token;

  @Option(
      names = "--viewer",
      paramLabel = "NAME",
      description = "Who to ask for, if the account may.")
  private @Nullable String viewer;

  /** Returns the HTTP headers for signing in. A flag wins over an environment variable. */
  Map<String, String> headers() {
    Map<String, String> headers = new HashMap<>();
    String name = orVariable(user, "QUERN_USER");
    String bearer = orVariable(token, "QUERN_TOKEN").strip();
    if (!bearer.isEmpty() && (token != null || user == null)) {
      if (!bearer.matches("\\p{Graph}+")) {
        throw invalidRequest("the token has characters that no token has");
      }
      headers.put("Authorization", "Bearer " + bearer);
    } else if (!name.isEmpty()) {
      String pair = name + ":" + orVariable(password, "QUERN_PASSWORD");
      headers.put(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
    if (viewer != null) {
      headers.put("Quern-Viewer", ApiClient.segment(viewer));
    }
    return headers;
  }

  private static String orVariable(@Nullable String given, String variable) {
    return given != null ? given : System.getenv().getOrDefault(variable, "");
  }
}
