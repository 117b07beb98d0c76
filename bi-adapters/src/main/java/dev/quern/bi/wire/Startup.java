package dev.quern.bi.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bi.backend.Caller;
import dev.quern.bi.error.SqlState;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a client sends before it signs in. */
sealed interface Startup {
  int MOST_BYTES = 10_000;
  int CANCEL_REQUEST = 1234 << 16 | 5678;
  int SSL_REQUEST = 1234 << 16 | 5679;
  int GSS_REQUEST = 1234 << 16 | 5680;

  /** A request to stop what another connection is running. */
  record Cancel(int processId, int secret) implements Startup {}

  /** A request for a session. */
  record Connect(int version, Map<String, String> fields) implements Startup {
    private static final Set<String> NOT_SETTINGS =
        Set.of("user", "database", "options", "replication");
    private static final Pattern ARGUMENT = Pattern.compile("(?:[^\\s\\\\]++|\\\\.)++");

    String user() {
      String user = fields.getOrDefault("user", "");
      if (user.isEmpty()) {
        throw new FatalException(SqlState.INVALID_AUTHORIZATION, "no user name was given");
      }
      return user;
    }

    /**
     * A client that names no database sends the user's name, and tools that list databases start in
     * postgres.
     */
    void requireDatabase() {
      String database = fields.getOrDefault("database", "");
      if (!List.of("", Caller.DATABASE, "postgres", user()).contains(database)) {
        throw new FatalException(
            SqlState.INVALID_CATALOG_NAME,
            "database \"" + database + "\" does not exist; connect to \"" + Caller.DATABASE + "\"");
      }
    }

    List<String> protocolOptions() {
      return fields.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    }

    /**
     * Returns the settings given in {@code options} as {@code -c name=value}, then those given as
     * fields.
     */
    Map<String, String> settings() {
      Map<String, String> settings = new LinkedHashMap<>();
      Matcher arguments = ARGUMENT.matcher(fields.getOrDefault("options", ""));
      while (arguments.find()) {
        String option = arguments.group().replaceAll("\\\\(.)", "$1").replaceFirst("^(-c|--)", "");
        int equals = option.indexOf('=');
        if (equals > 0) {
          settings.put(option.substring(0, equals).replace('-', '_'), option.substring(equals + 1));
        } else if (!option.isEmpty()) {
          throw new FatalException(
              SqlState.SYNTAX_ERROR, "write options as -c name=value, not " + option);
        }
      }
      settings.putAll(fields);
      settings.keySet().removeAll(NOT_SETTINGS);
      protocolOptions().forEach(settings::remove);
      return settings;
    }
  }

  /** A request to encrypt the connection, by TLS or by GSSAPI. */
  record Encrypt(boolean wantsTls) implements Startup {}

  /** Reads no byte beyond the request, so that none sent in the clear can pass for encrypted. */
  static Startup read(InputStream unbuffered) throws IOException {
    var input = new DataInputStream(unbuffered);
    int length = input.readInt();
    if (length < 8 || length > MOST_BYTES) {
      throw new FatalException(SqlState.PROTOCOL_VIOLATION, "invalid length of startup packet");
    }
    var message = new FrontendMessage('\0', input.readNBytes(length - 4), UTF_8);
    int code = message.int32();
    if (code == CANCEL_REQUEST) {
      return new Cancel(message.int32(), message.int32());
    } else if (code == SSL_REQUEST || code == GSS_REQUEST) {
      return new Encrypt(code == SSL_REQUEST);
    } else if (code >>> 16 != 3) {
      throw new FatalException(
          SqlState.FEATURE_NOT_SUPPORTED, "unsupported frontend protocol; the server supports 3.0");
    }
    Map<String, String> fields = new LinkedHashMap<>();
    for (String name = message.string(); !name.isEmpty(); name = message.string()) {
      fields.put(name, message.string());
    }
    return new Connect(code, fields);
  }
}
